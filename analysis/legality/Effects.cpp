//===- Effects.cpp - What an instruction does besides its result ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/legality/Effects.h"
#include "analysis/kernel/Kernel.h"
#include "analysis/kernel/LLVMCompat.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/kernel/SourceNames.h"
#include "analysis/kernel/Summary.h"
#include "analysis/kernel/Symbols.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

static Effect effectOfIntrinsic(const IntrinsicInst &Call) {
  if (Call.getCalledFunction()->getName() == "llvm.fake.use")
    return Effect::Hint;
  switch (Call.getIntrinsicID()) {
  case Intrinsic::assume:
  case Intrinsic::pseudoprobe:
  case Intrinsic::sideeffect:
    return Effect::Hint;
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::is_constant:
  case Intrinsic::lifetime_end:
  case Intrinsic::lifetime_start:
  case Intrinsic::prefetch:
  case Intrinsic::threadlocal_address:
    return Effect::Understood;
  case Intrinsic::stackrestore:
  case Intrinsic::stacksave:
    return Effect::Allocates;
  case Intrinsic::memcpy:
  case Intrinsic::memmove:
  case Intrinsic::memset:
    return Call.isVolatile() ? Effect::Opaque : Effect::Understood;
  default:
    break;
  }
  // An intrinsic with no arguments, such as the thread pointer, reads context.
  bool Pure = Call.doesNotAccessMemory() && Call.willReturn() &&
              !Call.isConvergent() && !Call.arg_empty() &&
              !Call.getType()->isPtrOrPtrVectorTy();
  return Pure || isa<ConstrainedFPIntrinsic>(Call) ? Effect::Understood
                                                   : Effect::Opaque;
}

/// The compiler's own routines for complex products and quotients, which it
/// declares with no memory attributes.
static bool isComplexArithmetic(const Function &F) {
  StringRef Name = F.getName();
  return (Name.consume_front("__mul") || Name.consume_front("__div")) &&
         is_contained({"sc3", "dc3", "xc3", "tc3"}, Name);
}

/// The C library's functions of complex numbers, which LLVM knows nothing of.
static bool isComplexFunction(const CallBase &Call, const Function &F) {
  StringRef Name = F.getName();
  if (Name.ends_with("f"))
    Name = Name.drop_back();
  return F.isDeclaration() && !Call.isNoBuiltin() &&
         is_contained({"cabs", "carg", "ccos", "ccosh", "cexp", "clog", "cpow",
                       "csin", "csinh", "csqrt", "ctan", "ctanh"},
                      Name);
}

bool spwave::isComplexLibrary(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee &&
         (isComplexArithmetic(*Callee) || isComplexFunction(Call, *Callee));
}

/// The language lets a compiler leave out these calls, or supply other memory.
static bool isAllocator(const CallBase &Call, const Function &F) {
  return F.isDeclaration() && !Call.isNoBuiltin() &&
         is_contained({"malloc", "calloc", "free", "_Znwm", "_Znam", "_ZdlPv",
                       "_ZdaPv", "_ZdlPvm", "_ZdaPvm"},
                      F.getName());
}

static bool canInline(const CallBase &Call, Function &Callee) {
  const Function &Caller = *Call.getFunction();
  auto Agree = [&](StringRef Kind) {
    return Caller.getFnAttribute(Kind) == Callee.getFnAttribute(Kind);
  };
  return !Callee.isDeclaration() && !Callee.isInterposable() &&
         (!Callee.hasAvailableExternallyLinkage() ||
          Callee.hasFnAttribute(DefinitionTag)) &&
         !Callee.hasOptNone() && &Callee != &Caller &&
         !Callee.isPresplitCoroutine() && !Call.hasOperandBundles() &&
         Agree("target-features") && Agree("target-cpu") &&
         Caller.hasFnAttribute(Attribute::StrictFP) ==
             Callee.hasFnAttribute(Attribute::StrictFP) &&
         AttributeFuncs::areInlineCompatible(Caller, Callee) &&
         isInlineViable(Callee).isSuccess();
}

static Effect effectOfCall(const CallBase &Call) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    return effectOfIntrinsic(*Intrinsic);
  if (isa<Marker, SummaryAccess>(Call))
    return Effect::Understood;
  if (isSummarised(Call))
    return fieldOf(Call, SummarisedField::SetsErrno) ? Effect::SetsErrno
                                                     : Effect::Summarised;
  if (Call.hasMetadata(OpaqueTag))
    return Effect::Opaque;
  Function *Callee = Call.getCalledFunction();
  if (!Callee || isa<CallBrInst>(Call))
    return Effect::Opaque;

  // A function that claims to be pure may still tell threads apart, as
  // pthread_self does. One that maps numbers to numbers is believed.
  auto Types =
      map_range(Call.args(), [](const Use &Arg) { return Arg->getType(); });
  bool Numerical =
      any_of(Types, [](Type *T) { return T->isFPOrFPVectorTy(); }) &&
      none_of(Types, [](Type *T) { return T->isPointerTy(); });
  if (Numerical && isComplexArithmetic(*Callee))
    return Effect::Understood;
  if (Numerical && Callee->isDeclaration() && Call.doesNotThrow() &&
      Call.willReturn()) {
    MemoryEffects Memory = Call.getMemoryEffects();
    if (Memory.doesNotAccessMemory())
      return Effect::Understood;
    if (Memory == effectsOfSettingErrno())
      return Effect::SetsErrno;
  }
  if (Numerical && isComplexFunction(Call, *Callee))
    return Effect::SetsErrno;
  if (isAllocator(Call, *Callee))
    return Effect::Allocates;
  return canInline(Call, *Callee) ? Effect::Helper : Effect::Opaque;
}

Effect spwave::effectOf(const Instruction &I) {
  auto IsOdd = [](const Value *V) {
    const Type *T = V->getType();
    return T->isTokenTy() || T->isScalableTy() || T->isX86_AMXTy() ||
           T->isTargetExtTy() ||
           (T->isPtrOrPtrVectorTy() && T->getPointerAddressSpace() != 0);
  };
  if (IsOdd(&I) || any_of(I.operand_values(), IsOdd))
    return Effect::Opaque;
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return effectOfCall(*Call);
  if (I.isVolatile() || I.isAtomic() || isa<VAArgInst, IndirectBrInst>(I))
    return Effect::Opaque;
  return isa<AllocaInst>(I) ? Effect::Allocates : Effect::Understood;
}

bool spwave::isHelperCall(const Instruction &I) {
  return isa<CallBase>(I) &&
         !isa<UnreachableInst>(I.getParent()->getTerminator()) &&
         effectOf(I) == Effect::Helper;
}

bool spwave::isInlinedCall(const Instruction &I) {
  return isHelperCall(I) &&
         !cast<CallBase>(I).getCalledFunction()->isDeclarationForLinker();
}

bool spwave::checksAddresses(const Function &F) {
  return F.hasFnAttribute(Attribute::SanitizeAddress) ||
         F.hasFnAttribute(Attribute::SanitizeHWAddress);
}

bool spwave::isIndexing(const Instruction &I) {
  return I.getType()->isIntOrPtrTy() && isSafeToSpeculativelyExecute(&I) &&
         all_of(I.operand_values(),
                [](const Value *V) { return V->getType()->isIntOrPtrTy(); });
}

/// Of the libraries' functions that LLVM does not describe, those with state.
static bool hasHiddenState(StringRef Name) {
  constexpr std::array Prefixes = {"_FortranAio", "_FortranARandom", "lgamma",
                                   "_ZNSo", "_ZNSi"};
  return any_of(Prefixes,
                [&](StringRef Own) { return Name.starts_with(Own); }) ||
         Name.ends_with("rand48") || is_contained({"rand", "random"}, Name) ||
         Name.contains("basic_ostream");
}

/// And those that only compute.
static bool isUndescribedMath(StringRef Name) {
  constexpr std::array Stems = {
      "cacos", "cacosh", "casin",  "casinh", "catan",  "catanh",
      "erfc",  "j0",     "j1",     "jn",     "llrint", "llround",
      "lrint", "lround", "sincos", "y0",     "y1",     "yn"};
  return Name.starts_with("_FortranA") || any_of(Stems, [&](StringRef Stem) {
           return Name.starts_with(Stem) &&
                  is_contained({"", "f", "l"}, Name.drop_front(Stem.size()));
         });
}

/// Why \p Call, which is direct and opaque, is so.
static Reason reasonAgainst(const CallBase &Call, const Function &Callee) {
  StringRef Name = Callee.getName();
  if (Callee.isIntrinsic())
    return Reason::Unsupported;
  if (isAllocator(Call, Callee) || Name == "realloc")
    return Reason::Allocation;
  if (Name == "_FortranAAssign")
    return Reason::Reallocation;
  if (const DISubprogram *Source = Callee.getSubprogram();
      !Callee.isDeclarationForLinker())
    return Source && isSystemHeader(Source->getFilename())
               ? Reason::LibraryCall
               : Reason::OpaqueHelper;
  if (hasHiddenState(Name))
    return Reason::StatefulCall;
  if (isUndescribedMath(Name))
    return Reason::LibraryCall;
  // Only its table of names is read, which is the same for all targets.
  static const TargetLibraryInfoImpl Library(targetOf(*Callee.getParent()));
  if (LibFunc Known = NotLibFunc; !Library.getLibFunc(Name, Known))
    return Reason::UnknownCall;
  bool TakesPointer = any_of(Call.args(), [](const Use &Arg) {
    return Arg->getType()->isPointerTy();
  });
  return TakesPointer && !Call.onlyReadsMemory() &&
                 !Call.onlyAccessesArgMemory()
             ? Reason::StatefulCall
             : Reason::LibraryCall;
}

Error spwave::refuseOpaque(const Instruction &I) {
  if (isa<LoadInst>(I) && I.isAtomic() &&
      I.getOperand(0)->getName().starts_with("_ZGV"))
    return refuse(Reason::Unsupported, &I,
                  "a static variable that is initialized on first use");
  if (I.isVolatile() || I.isAtomic())
    return refuse(Reason::VolatileOrAtomic, &I);
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return refuse(Reason::Unsupported, &I, I.getOpcodeName());
  if (Call->isInlineAsm())
    return refuse(Reason::Unsupported, &I, "inline assembly");
  const Function *Callee = Call->getCalledFunction();
  if (!Callee)
    return refuse(Reason::IndirectCall, &I);
  return refuse(reasonAgainst(*Call, *Callee), &I,
                calleeName(*Callee, *I.getFunction()));
}

Error spwave::checkEffects(const Loop &L, const LoopInfo &Loops,
                           const DominatorTree &Dominators) {
  bool Numerical = any_of(L.blocks(), [](const BasicBlock *Block) {
    return any_of(*Block, [](const Instruction &I) {
      return I.getType()->isFPOrFPVectorTy();
    });
  });
  for (const BasicBlock *Block : L.blocks()) {
    SmallVector<BasicBlock *> Latches;
    Loops.getLoopFor(Block)->getLoopLatches(Latches);
    bool Always = all_of(Latches, [&](BasicBlock *Latch) {
      return Dominators.dominates(Block, Latch);
    });
    for (const Instruction &I : *Block) {
      // An atomic load may be the guard of a static variable.
      bool Rare =
          Numerical && !Always && !isa<IntrinsicInst>(I) &&
          (isa<CallInst, InvokeInst>(I) || (isa<LoadInst>(I) && I.isAtomic()));
      if (!Rare && effectOf(I) == Effect::Opaque)
        return refuseOpaque(I);
    }
  }
  return Error::success();
}
