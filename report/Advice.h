//===- Advice.h - What a trace means for the user ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_ADVICE_H
#define SPWAVE_REPORT_ADVICE_H

#include "report/Join.h"
#include "report/Places.h"

namespace spwave::report {

struct AdviceList {
  llvm::StringRef Title;
  std::vector<std::string> Sentences;
};

/// The lists that are not empty. There are none for a loop with no trace.
std::vector<AdviceList> adviceOn(const Loop &L, const Report &R,
                                 const Places &Files);

} // namespace spwave::report

#endif // SPWAVE_REPORT_ADVICE_H
