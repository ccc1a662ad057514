//===- Pattern.h - Where a matrix has entries -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// These functions return matrices with a full diagonal and no values. They
/// throw std::runtime_error on bad input.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_SWEEPS_PATTERN_H
#define SPWAVE_BENCHMARKS_SWEEPS_PATTERN_H

#include "examples/pcg/Matrix.h"

#include <string>

namespace spwave::bench {

using pcg::Matrix;
using pcg::Vector;

/// A stencil of 5 points on a square, or of 7 or 27 on a cube, in natural
/// order. All unknowns of neighbouring points are coupled.
Matrix gridPattern(int Points, int Side, int Unknowns);

/// Reads a Matrix Market file.
Matrix readPattern(const std::string &Path);

/// Saves a pattern in a form that is quick to load, on this machine only.
void savePattern(const Matrix &A, const std::string &Path);

/// \p Name is "grid:POINTS:SIDE:UNKNOWNS" or the path of a saved pattern.
Matrix loadPattern(const std::string &Name);

} // namespace spwave::bench

#endif // SPWAVE_BENCHMARKS_SWEEPS_PATTERN_H
