//===- Symbols.h - Symbols and paths, as a user knows them ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// spwave-report compiles this too, so it knows nothing of IR.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_SYMBOLS_H
#define SPWAVE_ANALYSIS_KERNEL_SYMBOLS_H

#include "llvm/ADT/StringRef.h"

namespace spwave {

/// "solve" for "void ns::Lu<double>::solve<int>(int*) const", and for flang's
/// "_QMsparsePsolve".
llvm::StringRef briefName(llvm::StringRef Demangled);

/// Whether \p Path is that of an installed library's header.
bool isSystemHeader(llvm::StringRef Path);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_SYMBOLS_H
