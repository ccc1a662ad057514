//===- Control.cpp - Bugs that the sanitizers must find -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Usage: control sound|race|overflow|misaligned
//
// Linked with --wrap for spwave_enter and spwave_next_task. It edits the
// indices after the runtime has checked them, or hands the runtime a misaligned
// descriptor.
//
//===----------------------------------------------------------------------===//

#include <atomic>
#include <cstdio>
#include <mutex>
#include <numeric>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

static constexpr int Size = 20000;
static std::vector<int> Targets(Size);
static std::string_view Bug;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int __real_spwave_enter(char *Loop, void *Call);
extern "C" void *__real_spwave_next_task(void *Worker);

extern "C" int __wrap_spwave_enter(char *Loop, void *Call) {
  return __real_spwave_enter(Loop + (Bug == "misaligned"), Call);
}

extern "C" void *__wrap_spwave_next_task(void *Worker) {
  thread_local bool HasWaited = false;
  static std::once_flag Edit;
  static std::atomic<int> Arrived;
  if (std::exchange(HasWaited, true))
    return __real_spwave_next_task(Worker);
  std::call_once(Edit, [] {
    // The sanitizer may miss a race on one element, if both threads reach it at
    // the same moment.
    if (Bug == "race")
      for (int &Target : Targets)
        Target %= 1000;
    if (Bug == "overflow")
      Targets.front() = Size;
  });
  // On a busy machine, the first thread would take the other's tasks too.
  void *Task = __real_spwave_next_task(Worker);
  Arrived.fetch_add(1, std::memory_order_relaxed);
  while (Bug == "race" && Arrived.load(std::memory_order_relaxed) < 2)
    std::this_thread::yield();
  return Task;
}
// NOLINTEND(readability-identifier-naming)

[[gnu::noinline]] static void scatter(int Count, const int *To, double *X) {
  for (int I = 0; I < Count; ++I)
    X[To[I]] = X[To[I]] / 2 + I;
}

[[clang::optnone]] int main(int Argc, char **Argv) {
  Bug = Argv[Argc - 1];
  std::vector<double> X(Size, 1);
  std::iota(Targets.begin(), Targets.end(), 0);
  scatter(Size, Targets.data(), X.data());
  std::printf("%a\n", std::accumulate(X.begin(), X.end(), 0.0));
}
