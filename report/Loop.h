//===- Loop.h - What is known about one loop ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_LOOP_H
#define SPWAVE_REPORT_LOOP_H

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace spwave::report {

/// Empty and 0 without debug information.
struct Location {
  std::string File;
  uint64_t Line = 0;

  auto operator<=>(const Location &) const = default;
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
  /// For a loop that is inlined from a system header, the user's call.
  Location Caller;
  /// Each iteration writes the same addresses, as a time step does.
  bool Repeats = false;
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
  double InspectSeconds = 0, ScheduledSeconds = 0;
  std::optional<double> Seconds, OwnSeconds, Speedup;
  uint64_t Threads = 0, ScheduleBytes = 0, Wavefronts = 0;
  std::string Inspector, FailedProperty, SerialReason;
  uint64_t DeviceCalls = 0, BytesToDevice = 0, BytesFromDevice = 0;
  std::string Device, DeviceReason;
  std::vector<double> Widths;
  Timeline Busy;

  bool isMostlyParallel() const {
    return ScheduledCalls && (ScheduledCalls >= Calls - ScheduledCalls ||
                              (Seconds && 2 * ScheduledSeconds > Seconds));
  }
};

/// What the advisor has found of a variable, or of a call that it could not see
/// into.
struct Finding {
  std::string Variable, Kind;
  Location From, To;
  uint64_t Distance = 0;
  bool IsScalar = false;
};

struct Trace {
  /// A loop with less than this cannot gain.
  static constexpr double UsefulParallelism = 1.5;

  uint64_t Iterations = 0;
  double Parallelism = 0;
  std::vector<Finding> Findings;
};

/// A loop or call that a measured run has sampled.
struct Site {
  bool IsCall = false;
  Remark Compiled;
  std::optional<Trace> Traced;
};

struct Stack {
  std::vector<uint64_t> Sites; ///< The outermost first.
  uint64_t Brief = 0;          ///< How many of the last had short calls.
  double Seconds = 0;
};

struct RunReport {
  std::optional<double> Seconds;
  double SavedSeconds = 0, TracingSeconds = 0;
  uint64_t Cores = 1;
  std::vector<Run> Loops;
  bool IsMeasured = false;
  std::vector<Site> Sites;
  std::vector<Stack> Stacks;
};

/// Has a remark, a run, or both.
struct Loop {
  LoopName Name;
  std::optional<Remark> Compiled;
  std::optional<Run> Ran;
  /// With that of the loops that are folded into it, and no others'.
  std::optional<double> Seconds = std::nullopt;
  /// The parts of that time which went to loops in other functions.
  std::map<LoopName, double> Helpers = {};
  /// Where the user's code calls it, if it lies in a system header.
  Location Caller = {};
  std::optional<Trace> Traced = std::nullopt;

  const Location &shownAt() const { return Caller.Line ? Caller : Name.Where; }
  bool isParallel() const { return Ran && Ran->isMostlyParallel(); }
};

} // namespace spwave::report

#endif // SPWAVE_REPORT_LOOP_H
