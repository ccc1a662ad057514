//===- Control.cpp - Bugs that the sanitizers must find -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Usage: control sound|race|overflow|misaligned
//
// Linked with --wrap=spwave_enter. It edits the indices after the runtime has
// checked them, or hands the runtime a misaligned descriptor.
//
//===----------------------------------------------------------------------===//

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <string_view>
#include <vector>

static constexpr int Size = 20000;
static std::vector<int> Targets(Size);
static std::string_view Bug;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int __real_spwave_enter(char *Loop, void *Call);

extern "C" int __wrap_spwave_enter(char *Loop, void *Call) {
  int Scheduled = __real_spwave_enter(Loop + (Bug == "misaligned"), Call);
  if (Scheduled && Bug == "race")
    std::fill(Targets.begin(), Targets.end(), 0);
  if (Scheduled && Bug == "overflow")
    Targets.front() = Size;
  return Scheduled;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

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
