//===- Listing.h - A loop's source lines and remark, as HTML --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_LISTING_H
#define SPWAVE_REPORT_LISTING_H

#include "report/Loop.h"
#include "report/Sources.h"

#include "llvm/Support/raw_ostream.h"

namespace spwave::report {

/// Prints the lines of \p L with its remark under the first, and marks the
/// cause of a refusal. Returns false if the loop's source was not found.
bool printListing(const Loop &L, Sources &Files, llvm::raw_ostream &OS);

} // namespace spwave::report

#endif // SPWAVE_REPORT_LISTING_H
