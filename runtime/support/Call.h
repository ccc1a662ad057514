//===- Call.h - A view of one execution of a loop -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_CALL_H
#define SPWAVE_RUNTIME_SUPPORT_CALL_H

#include "runtime/abi.h"
#include <algorithm>
#include <cassert>
#include <span>
#include <vector>

namespace spwave::rt {

/// A loop's description together with the arguments of one call.
struct Call {
  const spwave_loop_info &Info;
  spwave_call &Args;
  /// The program has gone on, so its memory says nothing of this call.
  bool IsSnapshot = false;

  std::span<const spwave_access> accesses() const {
    return {Info.accesses, Info.num_accesses};
  }
  std::span<const uint64_t> scalars() const {
    return {Args.scalars, Info.num_scalars};
  }
  /// Null if the loop has none of that kind.
  const spwave_executor *executor(spwave_executor_kind Kind) const {
    std::span All(Info.executors, Info.num_executors);
    auto Found = std::ranges::find(All, Kind, &spwave_executor::kind);
    return Found == All.end() ? nullptr : &*Found;
  }
  /// Those with a SPWAVE_WRITE access, in order.
  std::vector<uint32_t> writtenArrays() const {
    std::vector<uint32_t> Arrays;
    for (const spwave_access &Access : accesses())
      if (Access.role == SPWAVE_WRITE &&
          !std::ranges::count(Arrays, Access.array))
        Arrays.push_back(Access.array);
    return Arrays;
  }
  bool has(spwave_loop_flag Flag) const { return Info.flags & Flag; }
  const spwave_tiling &tiling() const {
    assert(has(SPWAVE_TILED));
    return *Info.tiling;
  }
  const spwave_kernels &kernels() const {
    assert(executor(SPWAVE_DEVICE));
    return *executor(SPWAVE_DEVICE)->kernels;
  }
  /// The iterations that the original loop does not run.
  uint64_t executorTrips() const {
    return Args.trips - (Info.resume != nullptr);
  }
  /// What the time of the call is taken to be proportional to.
  uint64_t size() const { return has(SPWAVE_TILED) ? Args.size : Args.trips; }
  uintptr_t base(uint32_t Array) const {
    return Array == SPWAVE_NO_ARRAY ? 0 : Args.bases[Array];
  }
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_CALL_H
