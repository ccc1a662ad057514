//===- Sampler.cpp - The thread that takes samples ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A timer's signal could interrupt the program's system calls, or meet a
/// handler of its own. A thread does neither.
///
//===----------------------------------------------------------------------===//

#include "runtime/os/Host.h"
#include "runtime/os/Threads.h"
#include "runtime/os/Workers.h"
#include <pthread.h>
#include <unistd.h>
#include <utility>

using namespace spwave::rt;

namespace {
struct SamplerState {
  void (*Sample)(Nanoseconds) = nullptr;
  pthread_t Handle = {};
  std::atomic<pid_t> Owner = 0, Id = 0;
};
} // namespace

static constinit SamplerState Sampler;

static void *takeSamples(void *) {
  constexpr unsigned SamplesPerLook = 64;
  Sampler.Id = gettid();
  enlistWorker();
  Nanoseconds Latest = now();
  // It must not keep alive a process whose main thread has ended.
  for (unsigned Count = 1;
       Sampler.Owner && (Count % SamplesPerLook || !hasEnded(getpid()));
       ++Count) {
    // The jitter keeps the samples out of step with the program.
    std::this_thread::sleep_for(std::chrono::nanoseconds(
        3 * Millisecond / 4 + Latest % 4096 * (Millisecond / 8192)));
    Nanoseconds Time = now();
    Sampler.Sample(Time - std::exchange(Latest, Time));
  }
  return nullptr;
}

/// The thread inherits the visit's signal mask.
bool spwave::rt::startSampler(void (*Sample)(Nanoseconds)) {
  Sampler.Sample = Sample;
  Sampler.Owner = getpid();
  if (pthread_create(&Sampler.Handle, nullptr, takeSamples, nullptr) != 0)
    Sampler.Owner = 0;
  return Sampler.Owner;
}

void spwave::rt::stopSampler() {
  // A forked child has only a copy of the state.
  if (!Sampler.Owner || Sampler.Owner.exchange(0) != getpid() ||
      pthread_equal(Sampler.Handle, pthread_self()))
    return;
  pthread_join(Sampler.Handle, nullptr);
  awaitEndOf(Sampler.Id);
}
