//===- TeamTuner.h - Tunes the threads of a tiled loop ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A tiled loop costs little to prepare, so its variants differ only in their
/// number of threads, and a long call runs in parallel before any has been
/// timed.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_TUNING_TEAMTUNER_H
#define SPWAVE_RUNTIME_TUNING_TEAMTUNER_H

#include "runtime/tuning/Tuner.h"

namespace spwave::rt {

class TeamTuner : public Tuner {
public:
  struct Loop {
    Nanoseconds Guess; ///< The time of this call, by the compiler's estimate.
    bool HasLanes;     ///< It may gain on one thread.
    /// Each call is inspected or merges private copies, so a gain is less sure.
    bool HasOverhead;
  };

  /// Whether no call has been timed or chosen to run in parallel.
  bool isFresh() const { return !serialTime() && !variant(Best).Threads; }
  /// Proposes a candidate if one is due, and then chooses.
  Choice choose(const Loop &L, const Machine &M, Nanoseconds Room);
  SerialReason reason(const Loop &L, const Machine &M) const;

private:
  Nanoseconds expectedTime(const Loop &L) const {
    return serialTime() ? serialTime() : L.Guess;
  }
  unsigned nextTeam(const Loop &L, const Machine &M);

  unsigned Available = 0; ///< The threads at the time of the latest candidate.
  unsigned Fewer = 0;     ///< The latest candidate with fewer than the best.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_TUNING_TEAMTUNER_H
