//===- Notes.h - What the inputs lack, and how to get it --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_NOTES_H
#define SPWAVE_REPORT_NOTES_H

#include "report/Join.h"

namespace spwave::report {

/// \p R must still have all its loops.
std::vector<std::string> notesOn(const Inputs &In, const Report &R);

} // namespace spwave::report

#endif // SPWAVE_REPORT_NOTES_H
