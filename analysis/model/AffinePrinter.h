//===- AffinePrinter.h - Expressions as a programmer would write them -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_MODEL_AFFINEPRINTER_H
#define SPWAVE_ANALYSIS_MODEL_AFFINEPRINTER_H

#include "analysis/model/IndexModel.h"

namespace spwave {

/// Writes \p E with source names where they are known: `rowptr(i + 1) - 1`.
/// \p Suffix follows each variable that belongs to one iteration.
std::string describe(const Affine &E, const Kernel &K,
                     llvm::StringRef Suffix = "");

/// Writes the claim that \p E is at least zero, or \p Exactly zero, with no
/// minus signs. Terms of \p Primed get a prime.
std::string describeClaim(const Affine &E, const Affine &Primed, bool Exactly,
                          const Kernel &K);

/// The name of an input or global, or one made up from its position.
std::string describe(llvm::Value *Input, const Kernel &K);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_MODEL_AFFINEPRINTER_H
