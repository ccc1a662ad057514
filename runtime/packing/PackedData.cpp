//===- PackedData.cpp - A tape, and whether it is stale -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/packing/PackedData.h"
#include "runtime/support/FloatState.h"

using namespace spwave::rt;

bool spwave::rt::canPack(const Call &C, const Pattern &Key) {
  // LLVM moves signs about in lanes, which is exact only in the default mode.
  return C.executor(SPWAVE_PACKED) && FloatState::current().roundsToNearest() &&
         C.Args.trips <= MaxPackedTrips && !Key.Ranges.writesAny(C, Key.Values);
}

static std::string inputsOf(const Call &C) {
  const spwave_packing &Packing = *C.executor(SPWAVE_PACKED)->packing;
  std::string Bytes;
  for (spwave_range Input : std::span(Packing.inputs, Packing.num_inputs))
    Bytes.append(static_cast<const char *>(C.Args.env) + Input.low,
                 Input.high - Input.low);
  return Bytes;
}

TapeSource::TapeSource(const Call &C, const Pattern &Key, bool TrackPages)
    : Inputs(inputsOf(C)), Values(C, Key.Values) {
  if (TrackPages)
    Guard.watch(Values, C);
}

bool TapeSource::matches(const Call &C, bool TrackPages) {
  return Inputs == inputsOf(C) && Guard.matches(Values, C, {}, TrackPages);
}

PackedData::PackedData(const Call &C, const Pattern &Key,
                       const LaneSchedule &Lanes, BlankTape Room,
                       bool TrackPages)
    : Source(C, Key, TrackPages), Copy(C, Lanes, std::move(Room)) {}
