//===- Mirror.h - A device's copy of the program's memory -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A mirror stands for a range of addresses, whichever loop or array uses them.
/// Its *pieces* are the parts of that range in each page. It knows a digest of
/// each as the device has it, and uploads those that now hash otherwise on the
/// host. Pages that the kernel says are unwritten are not even hashed.
///
/// So a mirror never has to be told that an array has been changed or freed. It
/// reads only what the call at hand may use, and the rest of those pages.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OFFLOAD_MIRROR_H
#define SPWAVE_RUNTIME_OFFLOAD_MIRROR_H

#include "runtime/memory/PageTracker.h"
#include "runtime/offload/DeviceMemory.h"
#include "runtime/support/Backoff.h"
#include "runtime/validation/Fingerprint.h"
#include <map>

namespace spwave::rt {

/// All ranges are of the host's addresses, and consist of whole pieces.
class Mirror {
public:
  /// What refresh needs of a stage.
  static constexpr int64_t StageBytes = int64_t{1} << 22;

  /// It can grow to all of \p Room. Throws OutOfDeviceMemory.
  Mirror(DeviceMemory &Memory, Range Extent, Range Room);

  Range extent() const { return Extent; }
  Range room() const { return Room; }
  /// Makes the extent \p Wider, and returns true, if it has the room.
  bool grow(Range Wider);
  /// What takes an address on the host to the device.
  int64_t shift() const;
  /// The pieces that \p Addresses touch.
  Range widen(Range Addresses) const;

  /// Brings up to date what a call will only read. Throws GiveUp if the host
  /// cannot read it.
  void refresh(const RangeList &Wanted, char *Stage, bool TrackPages);

  // A range that a call may write goes through these three in turn. If the call
  // fails, it ends after any of them.

  /// Brings it up to date, and leaves a copy in \p Before. Throws likewise.
  void beginWriting(Range Written, char *Before);
  void fetch(Range Written, char *After) const;
  /// Stores each \p Unit bytes that have changed in the host's memory. The rest
  /// may be read-only, or another thread's. It cannot fail.
  void commit(Range Written, const char *Before, const char *After,
              size_t Unit);

private:
  /// Passes \p Visit each piece of \p Whole and its digest, on several threads.
  template <typename Visitor> void forEachPiece(Range Whole, Visitor Visit);
  void copyIn(Range Wanted, char *Stage);
  char *onDevice(int64_t Address) const;

  DeviceMemory &Memory;
  Range Extent;
  const Range Room;
  const DeviceBuffer Copy;
  /// Of each piece as the device has it, or all zeros if that is unknown.
  std::vector<Digest> Digests;
  /// What has been up to date at some time since the watch was started.
  RangeList Watched;
  std::shared_ptr<PageWatch> Watch;
  Backoff NewWatch{{.Shortest = 1, .Longest = 1024, .Step = 1}};
};

/// The mirrors of all loops. No two overlap, so arrays that do share one.
class MirrorSet {
public:
  /// Makes one mirror have all of \p Addresses. That replaces any others that
  /// have some, unless there is one and it can grow. Throws OutOfDeviceMemory.
  void cover(DeviceMemory &Memory, Range Addresses);
  /// \p Address must be covered.
  Mirror &at(int64_t Address) { return ByEnd.upper_bound(Address)->second; }

private:
  std::map<int64_t, Mirror> ByEnd;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OFFLOAD_MIRROR_H
