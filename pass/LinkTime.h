//===- LinkTime.h - Leaves a module's loops for the linker ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Link-time optimization inlines functions and finds constants, which changes
/// how code rounds. A loop that was transformed before that would change what
/// is inlined and found, in other files too. So the pass runs in the linker,
/// once those decisions have been made.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_LINKTIME_H
#define SPWAVE_PASS_LINKTIME_H

#include "pass/Options.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spwave {

/// Stores \p Chosen in \p M. If \p HasLoops, a linker that does not load the
/// pass will warn that those stay serial.
void leaveForLinker(llvm::Module &M, const Options &Chosen, bool HasLoops);

/// Adds the options that the parts of \p M were compiled with to \p Own, and
/// undoes what leaveForLinker has done.
Options takeOverAtLinkTime(llvm::Module &M, const Options &Own);

} // namespace spwave

#endif // SPWAVE_PASS_LINKTIME_H
