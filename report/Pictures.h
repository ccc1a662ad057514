//===- Pictures.h - Draws wavefronts and schedules as SVG -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_PICTURES_H
#define SPWAVE_REPORT_PICTURES_H

#include "report/Rows.h"

#include "llvm/Support/raw_ostream.h"

namespace spwave::report {

/// Each prints a <figure>, or nothing if \p R lacks the data.
void drawWidths(const Run &R, llvm::raw_ostream &OS);
void drawTimeline(const Run &R, llvm::raw_ostream &OS);

/// A bar for the whole run, with a link for each of \p Loops that has a time.
void drawShares(const WholeRun &Run, llvm::ArrayRef<Loop> Loops,
                llvm::ArrayRef<Row> Rows, llvm::raw_ostream &OS);

} // namespace spwave::report

#endif // SPWAVE_REPORT_PICTURES_H
