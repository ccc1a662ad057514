//===- Limits.h - What the runtime is prepared to spend -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Past any of these a loop runs serially. docs/guarantee.md lists them.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_LIMITS_H
#define SPWAVE_RUNTIME_SUPPORT_LIMITS_H

#include <cstddef>
#include <cstdint>

namespace spwave::rt {

/// Distances between iterations must fit in 32 bits.
constexpr uint64_t MaxTrips = INT32_MAX;
/// Inner iterations in the inspection of one block of a Graph.
constexpr uint64_t MaxBlockSteps = uint64_t{1} << 30;
/// Edges in one block of a Graph.
constexpr size_t MaxBlockEdges = size_t{1} << 26;
/// A Graph may take this much, and so much more for each iteration.
constexpr size_t MaxGraphBytes = size_t{1} << 28, MaxGraphBytesPerTrip = 256;
/// Separate ranges that one access touches on one thread.
constexpr size_t MaxRanges = size_t{1} << 24;
/// The same, where most of them are not readable.
constexpr size_t MaxWildRanges = size_t{1} << 16;
/// No array reaches this far from its base, so sums of offsets cannot overflow.
constexpr int64_t MaxOffset = int64_t{1} << 60;
/// The table of last writers, for one direction of a trace.
constexpr size_t MaxTraceBytes = size_t{1} << 29;
/// The part of it that stands for memory that is not readable.
constexpr size_t MaxWildTraceBytes = size_t{1} << 24;

/// A replay's shadow of one array, and an audit's marks for one, in elements.
constexpr int64_t MaxShadowElements = int64_t{1} << 30;

/// Snapshots, scratch copies and records, for one call.
constexpr size_t MaxWorkspaceBytes = size_t{1} << 32;

/// All private copies of histograms or cursors, for one call.
constexpr size_t MaxHistogramBytes = size_t{1} << 28;
/// Cached patterns. The least recently used make room for a new one.
constexpr size_t MaxPatternsPerLoop = 64;

/// In nanoseconds. A shorter call of a loop cannot repay its threads.
constexpr int64_t BriefCall = 50'000;

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_LIMITS_H
