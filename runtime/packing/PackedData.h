//===- PackedData.h - A tape, and whether it is stale -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What a tape holds follows from three things: the inputs that its loads
/// depend on, the index data, and the other bytes that they read, which are its
/// *values*. The pattern vouches for the index data. The inputs are compared,
/// and the values are validated as index data is.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_PACKING_PACKEDDATA_H
#define SPWAVE_RUNTIME_PACKING_PACKEDDATA_H

#include "runtime/inspector/Pattern.h"
#include "runtime/packing/Tape.h"
#include "runtime/validation/Validator.h"
#include <string>

namespace spwave::rt {

/// Whether \p C has a packed executor, and may use it now.
bool canPack(const Call &C, const Pattern &Key);

/// Recognises the calls with one pattern that would fill a tape alike.
/// Thread-safe.
class TapeSource {
public:
  /// \p C must be about to read the values. Throws GiveUp if it cannot.
  TapeSource(const Call &C, const Pattern &Key, bool TrackPages);

  bool matches(const Call &C, bool TrackPages);
  size_t bytes() const { return Values.bytes(); }

private:
  std::string Inputs;
  Fingerprint Values;
  Validator Guard;
};

/// Each call that its members are given must have the pattern \p Key.
/// Thread-safe.
class PackedData {
public:
  /// Throws GiveUp.
  PackedData(const Call &C, const Pattern &Key, const LaneSchedule &Lanes,
             BlankTape Room, bool TrackPages);

  /// Whether \p C would copy the same.
  bool matches(const Call &C, bool TrackPages) {
    return Source.matches(C, TrackPages);
  }

  const Tape &tape() const { return Copy; }
  size_t bytes() const { return Copy.bytes() + Source.bytes(); }

private:
  TapeSource Source; ///< Comes first, since it finds out what can be read.
  Tape Copy;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_PACKING_PACKEDDATA_H
