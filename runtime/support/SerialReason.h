//===- SerialReason.h - Why a call ran the original loop ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_SERIALREASON_H
#define SPWAVE_RUNTIME_SUPPORT_SERIALREASON_H

#include <cstdint>
#include <exception>
#include <new>

namespace spwave::rt {

enum class SerialReason : uint8_t {
  None,
  Requested,
  TooShort,
  WarmingUp,
  Untried,
  Planning,
  NewPattern,
  NewValues,
  SerialFaster,
  Remeasuring,
  Trifle,
  Contended,
  Interrupted,
  // Obstacles.
  IndexOverwritten,
  Unreadable,
  ProbeRefused,
  EarlyExit,
  OverLimit,
  TooWide,
  SlowInspection,
  WildIndices,
  OutOfMemory,
  NoThreads,
  ThreadEnding,
  TrapsEnabled,
  Overflow,
  ScratchInUse,
  Unsettled,
  NotPrivate,
  RowsConflict,
  TouchesErrno,
  RolledBack,
  Overlap,
  Subscripts,
  TooNarrow,
  HistogramRefused,
  TallyRefused,
  SlicesOverlap,
  Aliased,
  MappingsRefused,
  NotAlone,
  OtherHelper,
  LongIterations,
  DivertsSignal,
  OwnOpenMP,
  MayFault,
};

/// Whether a call with \p Reason could not have been scheduled.
inline bool isObstacle(SerialReason Reason) {
  return Reason >= SerialReason::IndexOverwritten;
}

/// The sentence that stands for \p Reason in the run report.
const char *describe(SerialReason Reason);

/// Abandons an inspection. It never crosses the ABI or generated code.
struct GiveUp : std::exception {
  explicit GiveUp(SerialReason Reason) : Reason(Reason) {}
  SerialReason Reason;
};

/// Runs \p Action, and returns why it gave up or None.
template <typename Callable> SerialReason reasonOfFailure(Callable Action) {
  try {
    Action();
    return SerialReason::None;
  } catch (const GiveUp &Failure) {
    return Failure.Reason;
  } catch (const std::bad_alloc &) {
    return SerialReason::OutOfMemory;
  }
}

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_SERIALREASON_H
