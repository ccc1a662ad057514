//===- Affinity.h - The processors that a thread may use ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_AFFINITY_H
#define SPWAVE_RUNTIME_OS_AFFINITY_H

#include <sched.h>

namespace spwave::rt {

class CpuMask {
public:
  /// That of a thread, by default the calling one. It is empty if the kernel
  /// will not say.
  explicit CpuMask(pid_t Thread = 0) {
    sched_getaffinity(Thread, sizeof Set, &Set);
  }

  /// Gives it to the calling thread, if the kernel allows.
  bool install() const { return sched_setaffinity(0, sizeof Set, &Set) == 0; }

  unsigned count() const { return CPU_COUNT(&Set); }
  void add(const CpuMask &Other) { CPU_OR(&Set, &Set, &Other.Set); }
  bool operator==(const CpuMask &Other) const {
    return CPU_EQUAL(&Set, &Other.Set);
  }

private:
  cpu_set_t Set = {};
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_AFFINITY_H
