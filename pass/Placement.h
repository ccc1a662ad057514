//===- Placement.h - Where in a compiler the pass runs --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_PLACEMENT_H
#define SPWAVE_PASS_PLACEMENT_H

#include "analysis/fp/FloatTarget.h"

#include "llvm/Pass.h"

#include <optional>

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace spwave {

class Placement {
public:
  /// LLVM 19 does not tell the \p Phase of a pipeline that compiles a source
  /// file, which \p Compiles says that this one does.
  explicit Placement(const llvm::PassBuilder &Builder, bool Compiles = false,
                     std::optional<llvm::ThinOrFullLTOPhase> Phase = {});

  Compilation compilationOf(const llvm::Module &M) const;

private:
  const llvm::TargetMachine *Machine;
  bool Compiles;
  std::optional<llvm::ThinOrFullLTOPhase> Phase;
};

} // namespace spwave

#endif // SPWAVE_PASS_PLACEMENT_H
