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
  TimeColumn,
  SpeedupColumn,
  InspectionColumn,
  ReasonColumn,
  NumColumns
};

/// Raw text, which may hold any character.
using Row = std::array<std::string, NumColumns>;

inline bool isNumeric(unsigned C) {
  return C >= TimeColumn && C <= InspectionColumn;
}

Row headings();

/// One row for each loop, in the same order.
std::vector<Row> rowsOf(const Report &R);

/// "3 loops: 2 parallel, 1 refused".
std::string tally(llvm::ArrayRef<Row> Rows);

} // namespace spwave::report

#endif // SPWAVE_REPORT_ROWS_H
