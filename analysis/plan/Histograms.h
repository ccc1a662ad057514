//===- Histograms.h - Histograms and cursors ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The two shapes of sparse privatization (Bandera and Zapata). A *histogram*
/// is an integer array that is only ever updated, by an operation whose order
/// does not matter:
///
///     count[key[i]] += weight[i];
///
/// *Cursors* are only ever moved by one, and say where the next element goes in
/// arrays that are only *filled*:
///
///     at = next[col[j]]++;  row[at] = i;  out[at] = val[j];
///
/// The elements of both are *bins*. Their subscripts may be unavailable.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_PLAN_HISTOGRAMS_H
#define SPWAVE_ANALYSIS_PLAN_HISTOGRAMS_H

#include "runtime/abi.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace llvm {
class Value;
} // namespace llvm

namespace spwave {

struct Plan;

struct HistogramPlan {
  /// See spwave_fill.
  struct Fill {
    llvm::Value *Base;
    int64_t Pitch, Low, High;
  };

  /// All histograms of a loop agree in these.
  unsigned Bytes;
  spwave_operation Operation;
  int CursorStep = 0; ///< Zero for histograms.
  llvm::SmallVector<Fill> Fills = {};
};

/// Treats arrays of \p P as Histogram and Filled, if it has such.
std::optional<HistogramPlan> findHistograms(Plan &P);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_PLAN_HISTOGRAMS_H
