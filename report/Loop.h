//===- Loop.h - What is known about one loop ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_LOOP_H
#define SPWAVE_REPORT_LOOP_H

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace spwave::report {

/// Empty and 0 without debug information.
struct Location {
  std::string File;
  uint64_t Line = 0;
};

/// What the compiler and the runtime both call a loop.
struct LoopName {
  std::string Function;
  Location Where;
  uint64_t Copy = 0;

  auto key() const { return std::tie(Where.File, Where.Line, Function, Copy); }
  bool operator<(const LoopName &Other) const { return key() < Other.key(); }
};

/// The compiler's decision, from an optimization record.
struct Remark {
  LoopName Name;
  /// The path of the record.
  std::string Record;
  bool Parallelized = false;
  /// For a refusal, a heading in docs/refusals.md.
  std::string Tag;
  /// As -Rpass prints it.
  std::string Message;
  /// Why the loop was refused, or how it was parallelized.
  std::string Reason;
  Location Cause;
  std::string Inspector;
  std::vector<std::string> Families, Properties, Relations;
};

struct Interval {
  double Start = 0, End = 0;
};

/// When each thread is busy.
using Timeline = std::vector<std::vector<Interval>>;

/// An entry of a run report. docs/reference.md describes the keys.
struct Run {
  LoopName Name;
  uint64_t Calls = 0, ScheduledCalls = 0, Inspections = 0;
  double InspectSeconds = 0;
  std::optional<double> Seconds, Speedup;
  uint64_t Threads = 0, ScheduleBytes = 0, Wavefronts = 0;
  std::string Inspector, FailedProperty, SerialReason;
  std::vector<double> Widths;
  Timeline Busy;

  bool isMostlyParallel() const {
    return ScheduledCalls && ScheduledCalls >= Calls - ScheduledCalls;
  }
};

/// Has at least one of the two halves.
struct Loop {
  LoopName Name;
  std::optional<Remark> Compiled;
  std::optional<Run> Ran;
};

} // namespace spwave::report

#endif // SPWAVE_REPORT_LOOP_H
