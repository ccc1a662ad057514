//===- Placement.cpp - Where in a compiler the pass runs ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Placement.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace spwave;

// Only the target machine knows of -ffp-contract=fast: a pragma takes the flags
// off the instructions, and the back end fuses them all the same. PassBuilder
// has no accessor for it, but an explicit instantiation may name any member.
namespace {
const TargetMachine *machineOf(const PassBuilder &Builder);

template <TargetMachine *PassBuilder::*Member> struct MachineAccess {
  friend const TargetMachine *machineOf(const PassBuilder &Builder) {
    return Builder.*Member;
  }
};
template struct MachineAccess<&PassBuilder::TM>;
} // namespace

Placement::Placement(const PassBuilder &Builder, bool Compiles,
                     std::optional<ThinOrFullLTOPhase> Phase)
    : Machine(machineOf(Builder)), Compiles(Compiles), Phase(Phase) {}

Compilation Placement::compilationOf(const Module &M) const {
  // Clang gives this flag to each module that it prepares for either LTO.
  return {Machine, Phase ? Phase == ThinOrFullLTOPhase::ThinLTOPreLink ||
                               Phase == ThinOrFullLTOPhase::FullLTOPreLink
                         : Compiles && M.getModuleFlag("EnableSplitLTOUnit")};
}
