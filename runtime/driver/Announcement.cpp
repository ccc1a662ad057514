//===- Announcement.cpp - A program is about to confine itself ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A sandbox may forbid the very system call that would reveal it. So the pass
/// tells the runtime beforehand, wherever it sees the program ask for one.
///
//===----------------------------------------------------------------------===//

#include "runtime/driver/Process.h"
#include "runtime/memory/PageTracker.h"
#include "runtime/os/Host.h"
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

using namespace spwave::rt;

/// Whether a system call may forbid what the runtime does, or fails in a
/// process that has several threads.
static bool confines(long Number, int First) {
  constexpr int NeedOneThread =
      CLONE_NEWUSER | CLONE_THREAD | CLONE_SIGHAND | CLONE_VM;
  constexpr int LastSeccompMode = 1; // Higher operations only ask.
  return Number == SYS_setns ||
         (Number == SYS_seccomp && First <= LastSeccompMode) ||
         (Number == SYS_prctl && First == PR_SET_SECCOMP) ||
         (Number == SYS_unshare && (First & NeedOneThread));
}

void spwave_announce(uint32_t Request, uint64_t First, uint64_t Second) {
  long Number = Request == SPWAVE_SYSCALL ? static_cast<int>(First)
                : Request == SPWAVE_PRCTL ? SYS_prctl
                                          : SYS_unshare;
  bool Confines =
      Request == SPWAVE_CONFINE ||
      confines(Number,
               static_cast<int>(Request == SPWAVE_SYSCALL ? Second : First));
  if (!Confines && Number != SYS_userfaultfd)
    return;
  visit([&](Caller &) {
    stopTrackingPages();
    if (Confines)
      report("the program has sandboxed itself");
  });
  if (Confines)
    withdraw();
}
