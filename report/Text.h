//===- Text.h - Makes names and numbers fit to show -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_TEXT_H
#define SPWAVE_REPORT_TEXT_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace spwave::report {

/// Valid UTF-8, with control and formatting characters spelled as <U+001B>.
std::string printable(llvm::StringRef Text);

/// Printable, and with no meaning as markup.
std::string html(llvm::StringRef Text);

/// "1 loop", "1,200 loops".
std::string counted(uint64_t Count, llvm::StringRef Noun);

/// "1.25 s", "12.5 ms".
std::string duration(double Seconds);

} // namespace spwave::report

#endif // SPWAVE_REPORT_TEXT_H
