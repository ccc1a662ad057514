//===- SweepGraph.h - The graph of a Gauss-Seidel sweep -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_MODEL_SWEEPGRAPH_H
#define SPWAVE_BENCHMARKS_MODEL_SWEEPGRAPH_H

#include "benchmarks/sweeps/Pattern.h"
#include "runtime/graph/Graph.h"

namespace spwave::bench {

/// A link for each entry off the diagonal, and as work the accesses of a row of
/// MatrixView::relax.
rt::Graph sweepGraph(const Matrix &Pattern);

} // namespace spwave::bench

#endif // SPWAVE_BENCHMARKS_MODEL_SWEEPGRAPH_H
