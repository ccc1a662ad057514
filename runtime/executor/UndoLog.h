//===- UndoLog.h - Takes back what an executor wrote ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A loop that may exit on a computed value is run as if it did not. That runs
/// iterations which the serial loop might never reach, so all they touch is
/// probed first, and all they write is saved.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_EXECUTOR_UNDOLOG_H
#define SPWAVE_RUNTIME_EXECUTOR_UNDOLOG_H

#include "runtime/validation/Footprint.h"

namespace spwave::rt {

class UndoLog : spwave_tracer {
public:
  /// Lays out the log. Throws GiveUp if it would be too large.
  UndoLog(const Call &C, const Footprint &Ranges);

  size_t bytes() const { return Bytes; }
  /// Saves into \p Memory. Throws GiveUp if an access could fault.
  void save(std::byte *Memory);
  /// Restores only what the loop can have written: the rest of a saved range
  /// may belong to another of the program's threads.
  void restore() noexcept;

private:
  struct Piece {
    uintptr_t Low, High;
    std::optional<size_t> SavedAt; ///< None if the piece is only read.
  };

  void addPieces(const RangeList &Addresses, bool Written);
  static void restoreRange(spwave_tracer *Self, uint32_t Access, uintptr_t Low,
                           uintptr_t High, int64_t Segment);

  Call C;
  std::vector<uint8_t> Writes;
  /// The written pieces come first, in ascending order.
  std::vector<Piece> Pieces;
  size_t WrittenPieces = 0;
  size_t Bytes = 0;
  std::byte *Saved = nullptr;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_EXECUTOR_UNDOLOG_H
