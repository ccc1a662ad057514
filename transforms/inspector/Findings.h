//===- Findings.h - Emits what fills in a spwave_inspection -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_INSPECTOR_FINDINGS_H
#define SPWAVE_TRANSFORMS_INSPECTOR_FINDINGS_H

#include "analysis/kernel/Kernel.h"
#include "runtime/abi.h"
#include "transforms/ir/Emit.h"

namespace spwave {

/// An i64 that will live in a register, unless it is given a place.
class Variable {
public:
  explicit Variable(llvm::Value *Place) : Slot(Place) {}
  Variable(llvm::IRBuilderBase &B, llvm::Value *First, const llvm::Twine &Name)
      : Slot(emitVariable(B, B.getInt64Ty(), Name)) {
    set(B, First);
  }
  llvm::Value *get(llvm::IRBuilderBase &B) const {
    return B.CreateLoad(B.getInt64Ty(), Slot);
  }
  void set(llvm::IRBuilderBase &B, llvm::Value *New) const {
    B.CreateStore(New, Slot);
  }
  void add(llvm::IRBuilderBase &B, llvm::Value *More) const {
    set(B, B.CreateAdd(get(B), More));
  }

private:
  llvm::Value *Slot;
};

/// Adds a block to \p F that returns \p Verdict.
llvm::BasicBlock *emitVerdict(llvm::Function &F, spwave_verdict Verdict,
                              const llvm::Twine &Name);

/// Ends \p F, whose first parameter is the call, at each ExitIf marker. The
/// last iteration is the original loop's, and goes on at \p Done instead.
void lowerEarlyExits(llvm::Function &F, llvm::Value *Iteration,
                     llvm::BasicBlock *Done);

/// Notes where accesses fall, and counts steps, in a function that returns a
/// spwave_verdict.
class Findings {
public:
  /// \p B is in the entry block, and \p Object is the spwave_inspection. The
  /// inspector of a \p Tiled loop keeps hulls in registers, so that it
  /// vectorizes.
  Findings(llvm::IRBuilderBase &B, llvm::Value *Object,
           llvm::ArrayRef<spwave_access> Accesses, bool Tiled);

  /// Hands over what is in registers.
  void finish(llvm::IRBuilderBase &B);
  /// Lowers the Touch and Step markers. Those within more than \p RowDepth
  /// loops are in an inner one.
  void lowerAll(unsigned RowDepth);
  /// Whether it has left the windows to the runtime.
  bool isLarge() const { return IsLarge; }
  llvm::BasicBlock *stopped() const { return Stopped; }

private:
  /// An invariant access has one address throughout a call.
  enum class Place : uint8_t { Invariant, Row, InnerLoop };

  /// What an access has touched since that was last recorded.
  struct Hull {
    void extend(llvm::IRBuilderBase &B, llvm::Value *From,
                llvm::Value *To) const;

    Variable Low, High;
  };

  bool isWindowed(unsigned Id) const {
    return Accesses[Id].role == SPWAVE_INDEX ||
           Accesses[Id].array == SPWAVE_NO_ARRAY;
  }
  bool isInRegisters(unsigned Id) const { return Tiled && !isWindowed(Id); }
  void admit(llvm::IRBuilderBase &B, unsigned Id, llvm::Value *Low,
             llvm::Value *High);
  void note(llvm::IRBuilderBase &B, unsigned Id, llvm::Value *Low,
            llvm::Value *High);
  void lowerTouch(llvm::IRBuilderBase &B, Marker &Touch, Place Where);

  llvm::Function &F;
  llvm::ArrayRef<spwave_access> Accesses;
  bool Tiled, IsLarge = false;
  llvm::Value *Object, *Windows;
  Variable Steps;
  std::vector<Hull> Hulls;
  llvm::BasicBlock *Stopped;
};

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSPECTOR_FINDINGS_H
