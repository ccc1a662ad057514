//===- ScratchCopies.h - Each thread's copies of the work arrays *- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_EXECUTOR_SCRATCHCOPIES_H
#define SPWAVE_RUNTIME_EXECUTOR_SCRATCHCOPIES_H

#include "runtime/privatization/LastWrites.h"
#include "runtime/support/FreshPages.h"
#include "runtime/validation/Footprint.h"
#include <memory>

namespace spwave::rt {

/// A large array of zeros of which the program has touched little gets fresh
/// mappings for its copies. Their pages then cost nothing until they are used.
class ScratchCopies {
public:
  /// Checks that the arrays are clean. Throws GiveUp if they are not, or if
  /// more than \p MaxBytes of one would have to be read. \p TrackPages is the
  /// setting.
  ScratchCopies(const Call &C, const Footprint &Ranges, unsigned Threads,
                size_t MaxBytes, bool TrackPages);

  /// What must be passed to place().
  size_t bytes() const;
  void place(std::byte *Memory);
  /// Makes the copies of \p Thread equal the arrays, unless it has done so.
  void fill(unsigned Thread);
  /// Follows each tile that \p Thread runs.
  void collect(unsigned Thread, uint32_t Tile) noexcept;
  /// Leaves the last writes in the arrays that are SPWAVE_MARKED, and the
  /// resets in the others.
  void copyOut() noexcept;

  const spwave_scratch *of(unsigned Thread) const {
    return Copies.data() + Thread * Arrays.size();
  }

private:
  struct Array {
    size_t stride() const;
    /// Resets what the loop initialises, at \p Distance from the array.
    void initialise(uintptr_t Distance) const;

    Range Addresses = {};
    FreshPages Mapping = nullptr; ///< For all threads.
    bool IsTemporary = false;     ///< Its addresses are then from zero.
    bool IsMarked = false;
    const spwave_access *Info = nullptr;
    RangeList Initialised = {};          ///< The addresses of FirstUses::Reset.
    std::vector<LastWrites> Writes = {}; ///< For each thread, if it is marked.
  };

  std::vector<Array> Arrays; ///< In the order of their accesses.
  std::vector<spwave_scratch> Copies;
  std::vector<uint8_t> IsFilled; ///< For each thread.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_EXECUTOR_SCRATCHCOPIES_H
