//===- Diversion.cpp - Signals that must stay on the main thread ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Diversion.h"
#include "runtime/os/Threads.h"
#include "runtime/os/Visit.h"
#include "runtime/os/Workers.h"
#include <cerrno>
#include <sys/single_threaded.h>
#include <unistd.h>

using namespace spwave::rt;

static bool diverts(const sigset_t &ProgramsMask) {
  return !__libc_single_threaded && gettid() == getpid() &&
         countThreads() != 1 + countWorkers() &&
         jumpingAmong(toWord(asynchronousSignals()) & ~toWord(ProgramsMask));
}

bool spwave::rt::isDiverting() {
  return CurrentVisit.Shared && diverts(CurrentVisit.Shared->Signals.before());
}

bool spwave::rt::wouldDivert() {
  static constinit thread_local Nanoseconds NextLook = 0;
  static constinit thread_local bool Answer = false;
  if (__libc_single_threaded)
    return false;
  if (Nanoseconds Time = now(); Time >= NextLook) {
    int Errno = errno;
    sigset_t Mask = {};
    pthread_sigmask(SIG_BLOCK, nullptr, &Mask);
    Answer = diverts(Mask);
    NextLook = Time + Millisecond;
    errno = Errno;
  }
  return Answer;
}
