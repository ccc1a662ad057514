//===- DeviceArrays.h - One call's arrays on a device ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OFFLOAD_DEVICEARRAYS_H
#define SPWAVE_RUNTIME_OFFLOAD_DEVICEARRAYS_H

#include "runtime/offload/Mirror.h"
#include "runtime/validation/Footprint.h"

namespace spwave::rt {

/// Takes a call's footprint to the device, and what it writes back. The
/// program's memory stays as it is until commit.
class DeviceArrays {
public:
  /// It takes only the arrays that the loop's kernel uses, unless the call
  /// \p Packs. Throws OutOfDeviceMemory.
  DeviceArrays(const Call &C, const Footprint &Ranges, bool Packs,
               DeviceMemory &Memory, MirrorSet &Mirrors);

  /// See spwave_launch.
  std::vector<int64_t> shifts() const;

  /// The memory on the host that the three steps need.
  size_t stageBytes() const { return Mirror::StageBytes + 2 * WrittenBytes; }
  /// Throws GiveUp.
  void upload(char *Room, bool TrackPages);
  void download() const;
  void commit(size_t Unit) const;

private:
  /// Passes \p Visit each written range, with its mirror and its two copies.
  template <typename Visitor> void forEachWritten(Visitor Visit) const;

  struct Use {
    RangeList Read, Written; ///< No piece is in both.
  };

  const Call &C;
  /// Arrays with equal bases have one shift, and so count as one.
  std::map<uintptr_t, Mirror *> ByBase;
  std::map<Mirror *, Use> Uses;
  size_t WrittenBytes = 0;
  char *Stage = nullptr;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OFFLOAD_DEVICEARRAYS_H
