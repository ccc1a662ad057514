//===- Encoding.h - Text as UTF-8 -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_ENCODING_H
#define SPWAVE_ANALYSIS_KERNEL_ENCODING_H

#include "llvm/Support/JSON.h"

namespace spwave {

/// \p Text, with a replacement character for each byte that is not UTF-8.
inline std::string validText(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

inline llvm::StringRef withoutByteOrderMark(llvm::StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_ENCODING_H
