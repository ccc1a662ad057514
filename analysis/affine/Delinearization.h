//===- Delinearization.h - Recovering the dimensions of an array ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Delinearization. The offsets `8 * (n * i + j)` and `8 * ((n + 1) * j)`
/// become the subscripts `[i][8 * j]` and `[j][8 * j]`, with the strides `8 *
/// n` and 1. That is only a guess, but the sum of subscripts times strides is
/// always the offset. So if no stride is less than what the smaller ones span,
/// which is checked before each call, then equal addresses have equal
/// subscripts.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_AFFINE_DELINEARIZATION_H
#define SPWAVE_ANALYSIS_AFFINE_DELINEARIZATION_H

#include "analysis/affine/NestModel.h"

namespace spwave {

/// Consecutive bytes, or a single value.
struct Element : Place {
  Polynomial Offset;
  Polynomial Bytes = 1;
  /// In a row that is allocated by itself, the offset of the row's pointer in
  /// its table, that of the table's pointer in another, and so on.
  llvm::SmallVector<Polynomial, 0> Pointers = {};
  /// Affine, and one for each dimension. The first counts bytes.
  llvm::SmallVector<Polynomial, 3> Subscripts = {};
};

struct Dimension {
  Polynomial Stride;
  /// Every subscript is within one of these.
  std::vector<Interval> Ranges = {};
};

/// The first dimension has a stride of one.
using Shape = std::vector<Dimension>;

/// Where a loop counts by a direction d, `a[i + 1]` is one step of it from
/// `a[i]` only if d * d is 1. This assumes that, and writes the distance so.
void measureInSteps(llvm::MutableArrayRef<Element> Elements, NestModel &Model);

/// Sets the subscripts of \p Elements. Fails if one would not be affine, or
/// would have no bounds.
std::optional<Shape> delinearize(llvm::MutableArrayRef<Element> Elements,
                                 NestModel &Model);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_AFFINE_DELINEARIZATION_H
