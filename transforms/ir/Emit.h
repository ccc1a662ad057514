//===- Emit.h - Small shapes of control flow ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_IR_EMIT_H
#define SPWAVE_TRANSFORMS_IR_EMIT_H

#include "llvm/IR/IRBuilder.h"

namespace spwave {

/// Runs what \p Then inserts only if \p Condition holds. Like the other
/// functions here, it needs \p B to be before an instruction, and leaves it
/// there.
void emitIf(llvm::IRBuilderBase &B, llvm::Value *Condition,
            llvm::function_ref<void()> Then);

/// The same, for a condition that seldom holds.
void emitRarely(llvm::IRBuilderBase &B, llvm::Value *Condition,
                llvm::function_ref<void()> Then);

/// Starts a new block, and returns it.
llvm::BasicBlock *emitLabel(llvm::IRBuilderBase &B, const llvm::Twine &Name);

/// Goes to \p Target, which has no PHIs, in the rare case that \p Condition
/// holds.
void emitEscape(llvm::IRBuilderBase &B, llvm::Value *Condition,
                llvm::BasicBlock *Target);

/// Goes back to \p Label, which has no PHIs, while \p Condition holds.
void emitRepeat(llvm::IRBuilderBase &B, llvm::Value *Condition,
                llvm::BasicBlock *Label);

/// Runs what \p Body inserts for each number from \p Begin up to \p End.
void emitLoop(llvm::IRBuilderBase &B, llvm::Value *Begin, llvm::Value *End,
              const llvm::Twine &Name,
              llvm::function_ref<void(llvm::Value *)> Body);

/// Inserts the body of \p Callee, which returns nothing.
void emitInline(llvm::IRBuilderBase &B, llvm::Function &Callee,
                llvm::ArrayRef<llvm::Value *> Arguments);

/// Adds a local variable to the function that \p B is in.
llvm::AllocaInst *emitVariable(llvm::IRBuilderBase &B, llvm::Type *Ty,
                               const llvm::Twine &Name);

/// Asks for the cache line \p Offset bytes from \p Address. It cannot fault.
void emitPrefetch(llvm::IRBuilderBase &B, llvm::Value *Address, int64_t Offset);

/// Puts \p I into \p Scope, and notes that it meets nothing in the \p Others.
void addAliasScope(llvm::Instruction &I, llvm::Metadata *Scope,
                   llvm::ArrayRef<llvm::Metadata *> Others);

/// Whether \p Division, an integer quotient or remainder, would trap. Its
/// operands are frozen, so that it sees the values that were tested.
llvm::Value *emitTrapTest(llvm::IRBuilderBase &B, llvm::Instruction &Division);

/// Takes from \p I all that could make it poison or undefined where it is going
/// to run, and all metadata but its location and the kinds in \p Keep.
void dropAssumptions(llvm::Instruction &I, llvm::ArrayRef<unsigned> Keep);

/// Turns each `or disjoint` of \p F into the sum that the model reads it as,
/// which it would cease to be without its flag.
void spellOutSums(llvm::Function &F);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_IR_EMIT_H
