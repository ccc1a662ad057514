//===- Affinity.h - The processors that a thread may use ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_AFFINITY_H
#define SPWAVE_RUNTIME_OS_AFFINITY_H

#include <pthread.h>
#include <sched.h>

namespace spwave::rt {

class CpuMask {
public:
  /// That of a thread, by default the calling one. It is empty if the kernel
  /// will not say.
  explicit CpuMask(pid_t Thread = 0) {
    sched_getaffinity(Thread, sizeof Set, &Set);
  }

  static CpuMask only(int Processor) {
    CpuMask One(cpu_set_t{});
    CPU_SET(Processor, &One.Set);
    return One;
  }
  CpuMask without(int Processor) const {
    CpuMask Rest = *this;
    CPU_CLR(Processor, &Rest.Set);
    return Rest;
  }

  /// Gives it to a thread, if the kernel allows.
  bool install(pid_t Thread = 0) const {
    return sched_setaffinity(Thread, sizeof Set, &Set) == 0;
  }

  /// Makes it that of the threads that are started with \p Attributes.
  bool addTo(pthread_attr_t &Attributes) const {
    return pthread_attr_setaffinity_np(&Attributes, sizeof Set, &Set) == 0;
  }

  unsigned count() const { return CPU_COUNT(&Set); }
  void add(const CpuMask &Other) { CPU_OR(&Set, &Set, &Other.Set); }
  bool operator==(const CpuMask &Other) const {
    return CPU_EQUAL(&Set, &Other.Set);
  }

private:
  explicit CpuMask(cpu_set_t Set) : Set(Set) {}

  cpu_set_t Set = {};
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_AFFINITY_H
