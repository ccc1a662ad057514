//===- Fingerprint.h - Noticing changes to index data ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A schedule is valid only while everything that its inspector read is
/// unchanged. The fingerprint is a 128-bit XXH3 hash of each piece of that
/// data, located relative to the arrays' bases.
///
/// Memory that was read once may be gone by the next call. So pieces are
/// checked in the stages that the compiler assigned: if the row pointers are
/// the same, the loop itself is about to read the same columns. Where that does
/// not follow, the access is marked speculative and its memory is probed.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_VALIDATION_FINGERPRINT_H
#define SPWAVE_RUNTIME_VALIDATION_FINGERPRINT_H

#include "runtime/support/Call.h"
#include "runtime/support/RangeSet.h"
#include <array>
#include <set>

namespace spwave::rt {

using Digest = std::array<uint64_t, 2>;

Digest digest(const char *Data, size_t Bytes);

class Fingerprint {
  struct Piece;

public:
  /// Hashes the index data that an inspection of \p C touched.
  Fingerprint(const Call &C, const std::vector<RangeList> &Touched);
  /// Hashes other data, which the loop might not read. Throws GiveUp if it is
  /// not readable.
  Fingerprint(const Call &C, const ArrayRanges &Data);

  /// Whether \p C, which must have the same scalars, has the same index data.
  bool matches(const Call &C) const { return matches(C, all()); }

  /// Some of the index data, stage by stage.
  struct Selection {
    std::vector<std::vector<const Piece *>> Stages = {};
    size_t Bytes = 0;
  };

  Selection all() const;
  /// Selects at least the index data of \p C that lies at \p Addresses.
  Selection select(const Call &C, const RangeList &Addresses) const;

  /// As above, given that the data outside \p Part is known to be the same.
  static bool matches(const Call &C, const Selection &Part);

  /// Where the index data of \p C lies, if it is the same.
  RangeList addresses(const Call &C, bool OnlySpeculative = false) const;

  /// The bases in \p C of the arrays that it has data of.
  std::vector<uintptr_t> bases(const Call &C) const;

  size_t dataBytes() const { return DataBytes; }
  size_t bytes() const { return OwnBytes; }

private:
  /// How index data lies in an array. See spwave_access.
  struct Source {
    uint32_t Array, Stride, Bytes;
    /// The offset of the elements modulo the stride, which tells fields apart.
    int64_t Field;

    auto operator<=>(const Source &) const = default;
  };

  /// As much data as one thread hashes at a time.
  struct Piece {
    Source From;
    bool Speculative;
    RangeList Ranges;
    size_t Bytes = 0;
    Digest Expected = {};
    /// If there are any, only these words of its one range count.
    std::vector<uint16_t> Words = {};

    /// Lists the words of ranges that are too short to be copied one by one.
    void compact();
    bool isReadable(const Call &C) const;
    Digest hash(const Call &C) const;
  };

  static void cut(Source From, bool Speculative, const RangeList &Ranges,
                  std::vector<Piece> &Pieces);

  void addStage(std::vector<Piece> Pieces);

  std::vector<std::vector<Piece>> Stages;
  std::set<uint32_t> Arrays;
  size_t DataBytes = 0, OwnBytes = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_VALIDATION_FINGERPRINT_H
