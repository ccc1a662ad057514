//===- Sandbox.cpp - Notices seccomp filters ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Sandbox.h"
#include "runtime/os/Host.h"
#include "runtime/os/Status.h"
#include <atomic>
#include <sys/prctl.h>

using namespace spwave::rt;

namespace {
struct Confinement {
  std::optional<uint64_t> Mode, Filters, NoNewPrivileges;
};
} // namespace

static constexpr long Refused = 100;

static long askKernel(int Option) {
  int Errno = errno;
  long Answer = prctl(Option, 0, 0, 0, 0);
  // Emulators do not know the question. Any other failure is a filter's work.
  if (Answer < 0)
    Answer = errno == EINVAL ? 0 : Refused;
  errno = Errno;
  return Answer;
}

/// The loader has just opened and read files, so no filter forbids this.
static Confinement readConfinement() {
  Confinement Result;
  readStatus(0, {{"Seccomp:", Result.Mode},
                 {"Seccomp_filters:", Result.Filters},
                 {"NoNewPrivs:", Result.NoNewPrivileges}});
  return Result;
}

static Confinement findInherited() {
  Confinement Result = readConfinement();
  if (!Result.Mode) {
    Result.Mode = askKernel(PR_GET_SECCOMP);
    Result.NoNewPrivileges = askKernel(PR_GET_NO_NEW_PRIVS);
  }
  return Result;
}

[[gnu::init_priority(101)]] static const Confinement Inherited =
    findInherited();

static constinit std::atomic<bool> Announced = false;

void spwave::rt::noteSandbox() { Announced = true; }

bool spwave::rt::isSandboxNoted() { return Announced; }

bool spwave::rt::isEmulated() {
  return prctl(PR_GET_SECCOMP, 0, 0, 0, 0) < 0 && errno == EINVAL;
}

bool spwave::rt::isFiltered() { return Inherited.Mode > 0U; }

bool spwave::rt::isSandboxed() {
  if (Announced.load(std::memory_order_relaxed))
    return true;
  // A program without privileges must renounce new ones to add a filter.
  return isFiltered() ? Inherited.NoNewPrivileges == 0U &&
                            askKernel(PR_GET_NO_NEW_PRIVS) == 1
                      : askKernel(PR_GET_SECCOMP) > 0;
}

bool spwave::rt::hasNewFilter() {
  if (Inherited.Filters > 0U && readConfinement().Filters != Inherited.Filters)
    noteSandbox();
  return isSandboxed();
}
