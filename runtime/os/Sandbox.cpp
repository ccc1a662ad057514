//===- Sandbox.cpp - Notices seccomp filters ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Sandbox.h"
#include "runtime/os/Host.h"
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <sys/prctl.h>

using namespace spwave::rt;

namespace {
/// Each member is -1 if the kernel does not say.
struct Confinement {
  long Mode = -1, Filters = -1, NoNewPrivileges = -1;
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
  int Errno = errno;
  if (std::FILE *Status = std::fopen("/proc/thread-self/status", "re")) {
    for (std::array<char, 128> Line;
         std::fgets(Line.data(), Line.size(), Status);)
      for (auto [Key, Value] :
           {std::pair<std::string_view, long *>{"Seccomp:", &Result.Mode},
            {"Seccomp_filters:", &Result.Filters},
            {"NoNewPrivs:", &Result.NoNewPrivileges}})
        if (std::string_view(Line.data()).starts_with(Key))
          *Value = std::strtol(Line.data() + Key.size(), nullptr, 10);
    std::fclose(Status);
  }
  errno = Errno;
  return Result;
}

static Confinement findInherited() {
  Confinement Result = readConfinement();
  if (Result.Mode < 0) {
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

bool spwave::rt::isFiltered() { return Inherited.Mode > 0; }

bool spwave::rt::isSandboxed() {
  if (Announced.load(std::memory_order_relaxed))
    return true;
  // A program without privileges must renounce new ones to add a filter.
  return isFiltered() ? Inherited.NoNewPrivileges == 0 &&
                            askKernel(PR_GET_NO_NEW_PRIVS) == 1
                      : askKernel(PR_GET_SECCOMP) > 0;
}

bool spwave::rt::hasNewFilter() {
  if (Inherited.Filters > 0 && readConfinement().Filters != Inherited.Filters)
    noteSandbox();
  return isSandboxed();
}
