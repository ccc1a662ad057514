//===- Effects.h - What an instruction does besides its result ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_LEGALITY_EFFECTS_H
#define SPWAVE_ANALYSIS_LEGALITY_EFFECTS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class CallBase;
class DominatorTree;
class Function;
class Instruction;
class Loop;
class LoopInfo;
} // namespace llvm

namespace spwave {

enum class Effect : uint8_t {
  Understood, ///< Nothing, or a plain access to memory.
  Hint,       ///< Only informs the optimizer, and may be dropped.
  SetsErrno,  ///< A function of its arguments that may also set errno.
  Summarised, ///< A call whose accesses are stated before it.
  Allocates,  ///< Makes or frees an array, which may last for one iteration.
  Helper,     ///< A call whose body can be inlined and looked at.
  Opaque,     ///< Anything else. It must run on the original thread, in order.
};

Effect effectOf(const llvm::Instruction &I);

/// Metadata on an instruction that has turned out to be opaque.
constexpr llvm::StringLiteral OpaqueTag = "spwave.opaque";

/// Whether \p Call is of one of the compiler's or the C library's functions of
/// complex numbers.
bool isComplexLibrary(const llvm::CallBase &Call);

/// Whether \p I calls a helper that generated code may run. It never runs a
/// path that cannot return, such as that of a failed assertion.
bool isHelperCall(const llvm::Instruction &I);

/// The same, unless the helper's body is only a copy of another file's.
bool isInlinedCall(const llvm::Instruction &I);

/// Whether \p I makes an integer or pointer from others, and is safe to run
/// where the program would not. That includes a load that cannot fault, but no
/// comparison of floating-point numbers, which may raise a flag.
bool isIndexing(const llvm::Instruction &I);

/// Says why the opaque instruction \p I keeps its loop serial.
llvm::Error refuseOpaque(const llvm::Instruction &I);

/// Refuses \p L unless all that is opaque in it is likely to be rare: calls
/// behind a condition in numerical code, such as warnings. Reaching one of
/// those counts as leaving the loop.
llvm::Error checkEffects(const llvm::Loop &L, const llvm::LoopInfo &Loops,
                         const llvm::DominatorTree &Dominators);

/// Whether a sanitizer is to check the addresses that \p F uses.
bool checksAddresses(const llvm::Function &F);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_LEGALITY_EFFECTS_H
