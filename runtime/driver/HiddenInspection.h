//===- HiddenInspection.h - A trace on the helper ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A trace or an audit takes from one to dozens of serial calls. Yet it reads
/// nothing but index data, and the direct inspector has found where that lies.
/// So the helper can run it on a copy while the program goes on. The result is
/// validated like any cached pattern.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_HIDDENINSPECTION_H
#define SPWAVE_RUNTIME_DRIVER_HIDDENINSPECTION_H

#include "runtime/inspector/Pattern.h"
#include "runtime/inspector/Snapshot.h"
#include <atomic>

namespace spwave::rt {

/// Whether the inspections of this loop may be finished by the helper.
bool mayHideInspection(const Call &C);

/// Returns once the helper is running no module's code. It is safe outside a
/// visit.
void cancelHiddenInspection();

class HiddenInspection {
public:
  /// Takes over \p Known, unless its second half is cheap or the helper cannot
  /// do it. It then returns null. The helper gives up after \p Allowance.
  static std::shared_ptr<HiddenInspection> start(const Call &C, Survey &Known,
                                                 Nanoseconds Expected,
                                                 Nanoseconds Allowance);

  HiddenInspection(const Call &C, Survey &Known)
      : Copy(std::in_place, C, Known.Found.Touched), Known(std::move(Known)) {}

  bool isDone() const { return IsDone; }

  // These are set once it is done.
  std::optional<Inspection> Result;
  SerialReason Failure = SerialReason::None;
  Nanoseconds Time = 0;

private:
  void finish(Nanoseconds Allowance) noexcept;

  std::optional<Snapshot> Copy;
  Survey Known;
  std::atomic<bool> IsDone = false;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_HIDDENINSPECTION_H
