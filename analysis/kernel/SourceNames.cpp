//===- SourceNames.cpp - What the source calls things ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/SourceNames.h"
#include "analysis/kernel/LLVMCompat.h"
#include "analysis/kernel/Symbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace spwave;

static constexpr StringLiteral NameTag = "spwave.name";
/// How many loads and casts a name is followed through.
static constexpr unsigned MaxNameDepth = 8;

namespace {
struct Named {
  std::string Text;
  const DIType *Type = nullptr;
  /// The value is the address of what has that name and type.
  bool IsAddress = false;
};

struct Namer {
  Named ofValue(Value *V) const;
  Named ofMemory(Value *Address) const;
  Namer deeper() const { return {Arguments, Depth + 1}; }

  ArrayRef<WeakTrackingVH> Arguments = {};
  unsigned Depth = 0;
};
} // namespace

static bool isFortran(const DICompileUnit *Unit) {
  return Unit && Unit->getProducer().contains("flang");
}

/// The library's own names, such as _M_start, mean nothing to its users.
static bool isReserved(StringRef Name) {
  return Name.empty() || Name.starts_with("__") || Name.starts_with("_M_");
}

static const DIType *withoutAliases(const DIType *Type) {
  const auto *Derived = dyn_cast_if_present<DIDerivedType>(Type);
  return Derived &&
                 is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                               dwarf::DW_TAG_volatile_type,
                               dwarf::DW_TAG_restrict_type},
                              Derived->getTag())
             ? withoutAliases(Derived->getBaseType())
             : Type;
}

/// The innermost member that lies \p Offset bytes into \p Whole. \p Joint is
/// what the source would put before its name.
static Named memberAt(Named Whole, uint64_t Offset, StringRef Joint) {
  const auto *Type =
      dyn_cast_if_present<DICompositeType>(withoutAliases(Whole.Type));
  if (Type && Type->getTag() == dwarf::DW_TAG_array_type)
    return memberAt({Whole.Text, Type->getBaseType()}, Offset, "[].");
  if (!Type || Type->getSizeInBits() < 8)
    return {Whole.Text, Whole.Type};
  uint64_t Bit = 8 * Offset % Type->getSizeInBits();
  const DIDerivedType *Found = nullptr;
  auto SizeOf = [](const DIDerivedType *Part) {
    const DIType *Own = withoutAliases(Part->getBaseType());
    return std::pair(Part->getOffsetInBits(), Own ? Own->getSizeInBits() : 0);
  };
  // An empty base shares its offset with a member, which is the larger.
  for (const DINode *Element : Type->getElements())
    if (const auto *Part = dyn_cast<DIDerivedType>(Element);
        Part && !Part->isStaticMember() &&
        is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance},
                     Part->getTag()) &&
        Part->getOffsetInBits() <= Bit &&
        (!Found || SizeOf(Found) < SizeOf(Part)))
      Found = Part;
  if (!Found)
    return {Whole.Text};
  if (!isReserved(Found->getName())) {
    Whole.Text = Whole.Text.empty() || Whole.Text == "this"
                     ? Found->getName().str()
                     : (Whole.Text + Joint + Found->getName()).str();
    Joint = ".";
  } else if (Whole.Text == "this" && !isReserved(Type->getName())) {
    // Within a library, the class says more.
    Whole.Text = Type->getName().split('<').first;
  }
  return memberAt({Whole.Text, Found->getBaseType()},
                  (Bit - Found->getOffsetInBits()) / 8, Joint);
}

/// Of several variables that hold \p V, the outermost and earliest is the one
/// that the user has chosen.
static std::optional<Named> ofRecords(Value *V) {
  SmallVector<DbgVariableRecord *> Records;
  findDbgValues(V, Records);
  append_range(Records, findDVRDeclares(V));
  erase_if(Records, [](DbgVariableRecord *R) {
    return isReserved(R->getVariable()->getName()) || R->hasArgList() ||
           (!R->isDbgDeclare() && R->getExpression()->isComplex());
  });
  if (Records.empty())
    return std::nullopt;
  DbgVariableRecord *Best =
      std::ranges::min(Records, {}, [](DbgVariableRecord *R) {
        unsigned Inlinings = 0;
        for (DILocation *At = R->getDebugLoc(); At; At = At->getInlinedAt())
          ++Inlinings;
        return std::pair(Inlinings, R->getVariable()->getLine());
      });
  Named Variable = {
      Best->getVariable()->getName().str(), Best->getVariable()->getType(),
      Best->isDbgDeclare() || (Best->isDbgAssign() && Best->getAddress() == V)};
  auto Fragment = Best->getExpression()->getFragmentInfo();
  return Fragment && !Variable.IsAddress
             ? memberAt(Variable, Fragment->OffsetInBits / 8, ".")
             : Variable;
}

static Named ofGlobal(const GlobalValue &Global) {
  SmallVector<DIGlobalVariableExpression *, 1> Records;
  if (const auto *Variable = dyn_cast<GlobalVariable>(&Global))
    Variable->getDebugInfo(Records);
  if (!Records.empty())
    return {Records.front()->getVariable()->getName().str(),
            Records.front()->getVariable()->getType(), true};
  return {briefName(demangle(Global.getName())).str(), nullptr, true};
}

Named Namer::ofMemory(Value *Address) const {
  int64_t Offset = 0;
  bool IsIndexed = false;
  for (; auto *Step = dyn_cast<GEPOperator>(Address);
       Address = Step->getPointerOperand()) {
    IsIndexed |= !Step->hasAllConstantIndices();
    ScaledIndices Indices;
    APInt Own(64, 0);
    if (auto *I = dyn_cast<Instruction>(Step))
      Step->collectOffset(I->getDataLayout(), 64, Indices, Own);
    else if (auto *Global = dyn_cast<GlobalValue>(getUnderlyingObject(Step)))
      Step->collectOffset(Global->getDataLayout(), 64, Indices, Own);
    Offset += Own.getSExtValue();
  }
  Named Base = deeper().ofValue(Address);
  if (Base.IsAddress)
    return memberAt(Base, Offset, ".");
  const auto *Pointer =
      dyn_cast_if_present<DIDerivedType>(withoutAliases(Base.Type));
  if (!Pointer)
    return {Base.Text};
  return memberAt({Base.Text, Pointer->getBaseType()}, Offset,
                  IsIndexed                                         ? "[]."
                  : Pointer->getTag() == dwarf::DW_TAG_pointer_type ? "->"
                                                                    : ".");
}

Named Namer::ofValue(Value *V) const {
  using namespace PatternMatch;
  if (auto *Global = dyn_cast<GlobalValue>(V))
    return ofGlobal(*Global);
  if (Depth > MaxNameDepth || isa<ConstantData>(V))
    return {};
  if (auto *Arg = dyn_cast<Argument>(V); Arg && !Arguments.empty())
    return Namer{{}, Depth}.ofValue(Arguments[Arg->getArgNo()]);
  auto *I = dyn_cast<Instruction>(V);
  if (MDNode *Stored = I ? I->getMetadata(NameTag) : nullptr)
    return {cast<MDString>(Stored->getOperand(0))->getString().str()};
  if (!isa<Constant>(V))
    if (std::optional<Named> Variable = ofRecords(V))
      return *Variable;

  if (auto *Load = dyn_cast<LoadInst>(V))
    return ofMemory(Load->getPointerOperand());
  if (isa<GEPOperator>(V))
    return {ofMemory(V).Text};
  if (isa<CastInst, FreezeInst>(V))
    return deeper().ofValue(I->getOperand(0));
  if (isa<PHINode, SelectInst>(V) && V->getType()->isPointerTy()) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(V, Objects);
    for (const Value *Object : Objects)
      if (Named Root = deeper().ofValue(const_cast<Value *>(Object));
          !Root.Text.empty())
        return Root;
  }
  Value *Rest = nullptr;
  const APInt *Step = nullptr;
  if (match(V, m_Add(m_Value(Rest), m_APInt(Step))))
    if (std::string Text = deeper().ofValue(Rest).Text; !Text.empty())
      return {'(' + Text + (Step->isNegative() ? " - " : " + ") +
              toString(Step->abs(), 10, /*Signed=*/false) + ')'};
  return {};
}

/// A name in the IR may have gained a suffix to make it unique.
static std::string orNameInIR(const std::string &Name, const Value &V) {
  return Name.empty() ? V.getName().split('.').first.str() : Name;
}

std::string spwave::sourceName(Value *V, ArrayRef<WeakTrackingVH> Arguments) {
  if (auto *Arg = dyn_cast<Argument>(V); Arg && !Arguments.empty())
    return sourceName(Arguments[Arg->getArgNo()]);
  return orNameInIR(Namer{Arguments}.ofValue(V).Text, *V);
}

std::string spwave::memoryName(Value *Address) {
  return orNameInIR(Namer().ofMemory(Address).Text,
                    *getUnderlyingObject(Address));
}

void spwave::inheritName(Instruction &Copy, Instruction &Original) {
  LLVMContext &Context = Copy.getContext();
  if (std::optional<Named> Variable = ofRecords(&Original))
    Copy.setMetadata(
        NameTag, MDNode::get(Context, MDString::get(Context, Variable->Text)));
}

std::string spwave::calleeName(const Function &Callee, const Function &Caller) {
  StringRef Symbol = Callee.getName();
  // LLVM puts this in the place of a memcmp that is compared with zero.
  if (Symbol == "bcmp")
    return "memcmp";
  if (Symbol.starts_with("__isoc"))
    return Symbol.ltrim('_').split('_').second.str();
  if (Symbol.starts_with("_FortranAio"))
    return "print, read or write";
  if (Symbol.consume_front("_FortranA"))
    return Symbol.str();
  if (any_of(Caller.getParent()->debug_compile_units(), isFortran))
    Symbol.consume_back("_");
  return briefName(demangle(Symbol)).str();
}

DebugLoc spwave::startOf(const Loop &L) {
  // Flang names no location for a loop, and gives its line to the branch back.
  MDNode *Hints = L.getLoopID();
  BasicBlock *Latch = L.getLoopLatch();
  bool IsLocated = Hints && any_of(Hints->operands(), IsaPred<DILocation>);
  if (!IsLocated && Latch)
    if (DebugLoc Back = Latch->getTerminator()->getDebugLoc();
        Back && Back.getLine() &&
        isFortran(Back->getScope()->getSubprogram()->getUnit()))
      return Back;
  return L.getStartLoc();
}

DebugLoc spwave::inUserCode(const DebugLoc &Where) {
  DILocation *At = Where;
  while (At && (!At->getLine() || isSystemHeader(At->getFilename())))
    At = At->getInlinedAt();
  return At;
}

DebugLoc spwave::locationOf(const Instruction *I) {
  DebugLoc Where = I ? I->getDebugLoc() : DebugLoc();
  DebugLoc Own = inUserCode(Where);
  return Own ? Own : Where;
}

DebugLoc spwave::callerOf(const Loop &L) {
  DebugLoc Start = startOf(L), Call = inUserCode(Start);
  return Call == Start ? DebugLoc() : Call;
}
