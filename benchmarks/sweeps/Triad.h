//===- Triad.h - The machine's memory bandwidth ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_SWEEPS_TRIAD_H
#define SPWAVE_BENCHMARKS_SWEEPS_TRIAD_H

#include <cstddef>

namespace spwave::bench {

/// The bytes per second of STREAM's triad, A = B + 3 C, on all threads. As in
/// STREAM, it is the best of several runs, at 24 bytes for each element.
double triadBandwidth(size_t Elements);

} // namespace spwave::bench

#endif // SPWAVE_BENCHMARKS_SWEEPS_TRIAD_H
