//===- Rows.h - The words that sum up each loop ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_ROWS_H
#define SPWAVE_REPORT_ROWS_H

#include "report/Join.h"

#include <array>

namespace spwave::report {

enum Column : uint8_t {
  LocationColumn,
  FunctionColumn,
  DecisionColumn,
  ShareColumn,
  TimeColumn,
  SpeedupColumn,
  InspectionColumn,
  ReasonColumn,
  NumColumns
};

/// Raw text, which may hold any character.
using Row = std::array<std::string, NumColumns>;

inline bool isNumeric(unsigned C) {
  return C >= ShareColumn && C <= InspectionColumn;
}

/// There are no shares without the time of the whole run.
inline bool isShown(unsigned C, const Report &R) {
  return C != ShareColumn || R.Whole;
}

Row headings();

/// One row for each loop, in the same order.
std::vector<Row> rowsOf(const Report &R);

/// "3 loops: 2 parallel, 1 refused".
std::string tally(llvm::ArrayRef<Row> Rows);

/// A sentence with the run's time and its speed-up.
std::string headline(const WholeRun &Run);

struct Share {
  llvm::StringRef Name, Meaning;
  double Fraction;
};

std::array<Share, 3> sharesOf(const WholeRun &Run);

} // namespace spwave::report

#endif // SPWAVE_REPORT_ROWS_H
