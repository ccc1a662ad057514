//===- Registration.cpp - The file by which libomps meet ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Registration.h"
#include <array>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace spwave::rt;

/// All that libomp maps of the file.
using Contents = std::array<char, 1024>;

Registration::Registration()
    : Path(std::string(access("/dev/shm", R_OK) == 0 ? "/dev/shm" : "/tmp") +
           "/__KMP_REGISTERED_LIB_" + std::to_string(getpid()) + "_" +
           std::to_string(getuid())) {
  // A write past this limit raises a signal.
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &Limit);
  if (Limit.rlim_cur < sizeof(Contents))
    return;
  int File =
      open(Path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (File < 0)
    return;
  // A copy that is running has no more use for its own file, and that of a
  // killed process would send libomp to /proc, where it aborts on any failure.
  static constexpr Contents StandIn = {"spwave"};
  IsOwn = true;
  Ready = pwrite(File, StandIn.data(), StandIn.size(), 0) == sizeof StandIn;
  close(File);
}

Registration::~Registration() {
  if (IsOwn)
    unlink(Path.c_str());
}
