//===- InspectorSlice.cpp - What an inspector does for one iteration ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/inspector/InspectorSlice.h"
#include "analysis/kernel/Verifier.h"

#include "analysis/dataflow/CacheKey.h"
#include "transforms/inspector/RangeCoalescing.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Pruning.h"
#include "transforms/lowering/Expander.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <numeric>

using namespace llvm;
using namespace spwave;

/// The most elements that one region counts as work.
static constexpr uint64_t MaxElements = 4096;
/// The same for a search, which may end long before its bound.
static constexpr uint64_t MaxSearched = 16;

namespace {

class Slicer {
public:
  explicit Slicer(const Plan &P)
      : P(P), S{cloneKernel(P.K, Map), {}, {}, {}}, Values(P, Map) {}

  Expected<InspectorSlice> run() &&;

private:
  /// A Touch marker that has no id yet.
  struct Pending {
    Marker *Touch;
    const ArrayPlan *Array;
    const Access *Of;
  };

  void markRegion(const Region &R, const ArrayPlan &A);
  void markEdges(const ArrayPlan &A);
  void markAudits(const ArrayPlan &A, unsigned Number);
  void dropUnavailable();
  void keepUnboundedLoops();
  void numberRegions();
  void markIndexLoad(const IndexLoad &L);
  uint32_t strideOf(const Affine &Address, Value *Base, uint64_t Bytes) const;
  /// Whether the slice makes this access itself.
  bool loads(const Access &A) const {
    return isa_and_present<LoadInst>(Map.lookup(A.At));
  }

  const Plan &P;
  ValueToValueMapTy Map;
  InspectorSlice S;
  Expander Values;
  std::vector<Pending> Regions;
  /// The loads of segment bounds, with the property that they ascend.
  DenseMap<Value *, unsigned> Ascending;
};

} // namespace

uint32_t InspectorSlice::arrayOf(Value *Base) const {
  return Base ? find(Bases, Base) - Bases.begin() : SPWAVE_NO_ARRAY;
}

/// Estimates how often the access behind \p R runs.
static Value *emitWork(IRBuilderBase &B, const Region &R, Expander &Values,
                       IndexModel &Model) {
  if (R.LoopsCovered == 0)
    return B.getInt64(1);
  uint64_t Pitch = std::max<uint64_t>(R.Of->granule(), pitchOf(R, Model));
  Value *Bytes = B.CreateBinaryIntrinsic(
      Intrinsic::smax, Values.integer(R.High - R.Low), B.getInt64(0));
  bool Searches = Model.dataflow().isInUnavailableLoop(R.Of->At->getParent());
  Value *Elements = B.CreateBinaryIntrinsic(
      Intrinsic::umin, B.CreateUDiv(Bytes, B.getInt64(Pitch)),
      B.getInt64(Searches ? MaxSearched : MaxElements));
  // Nothing says how often the outer ones of the covered loops go round.
  return B.CreateShl(Elements, 2 * std::min(R.LoopsCovered - 1, 3U));
}

void Slicer::markRegion(const Region &R, const ArrayPlan &A) {
  IRBuilderBase &B = Values.at(R.Site);
  Value *Low = R.Exact ? Values.copyOf(R.Of->Pointer) : Values.pointer(R.Low);
  Value *High =
      R.Exact ? B.CreatePtrAdd(Low, B.CreateZExt(Values.copyOf(R.Of->Bytes),
                                                 B.getInt64Ty()))
              : Values.pointer(R.High);
  SmallVector<Value *> Operands = {
      Low, High, emitWork(B, R, Values, P.Analysis.Model),
      R.Within ? Values.integer(R.Within->Number) : B.getInt64(0)};
  // As further operands, the bounds are loaded even where no check needs them.
  if (R.Within)
    for (const Affine *Bound : {&R.Within->First, &R.Within->Next})
      Ascending[Operands.emplace_back(
          Values.term(*Bound->parts()[0].T, *Bound))] = A.Ascending;
  Regions.push_back({createMarker(B, Marker::Touch, Operands), &A, R.Of});
}

void Slicer::markEdges(const ArrayPlan &A) {
  SmallVector<std::pair<BasicBlock *, Affine>> Edges;
  for (const Relation &R : A.Relations)
    if (std::pair Edge(R.region(R.Finder).Site, R.Other);
        R.Result == Relation::Solved && !is_contained(Edges, Edge))
      Edges.push_back(Edge);
  for (const auto &[Site, Other] : Edges) {
    IRBuilderBase &B = Values.at(Site);
    createMarker(B, Marker::Edge, Values.integer(Other));
  }
}

void Slicer::markAudits(const ArrayPlan &A, unsigned Number) {
  for (const Access *Own : A.Accesses) {
    // A fill counts as a use, so it also stands for the load of an update.
    if (!Own->Writes && any_of(A.Scratch->Fills, [&](const Access *Fill) {
          return Fill->Pointer == Own->Pointer &&
                 Fill->At->getParent() == Own->At->getParent() &&
                 none_of(A.Scratch->Resets, [&](const Access *Reset) {
                   return Reset->At->getParent() == Own->At->getParent();
                 });
        }))
      continue;
    AuditedUse How = !Own->Writes                          ? AuditedUse::Read
                     : is_contained(A.Scratch->Fills, Own) ? AuditedUse::Fill
                                                           : AuditedUse::Reset;
    IRBuilder<> B(cast<Instruction>(Map[Own->At]));
    createMarker(B, Marker::Audit,
                 {Values.copyOf(Own->Pointer), B.getInt8(to_underlying(How))},
                 Number);
  }
}

void Slicer::dropUnavailable() {
  Marker &Next = S.K.marker(Marker::Next);
  for (unsigned Index :
       concat<const unsigned>(P.Carried.Serial, P.Carried.Reduced))
    Next.dropValue(Index);
  spwave::dropUnavailable(*P.K.Body, Map, [&](const Value *V) {
    return P.Analysis.Dataflow.isUnavailable(V);
  });
}

static void setId(Marker &Touch, size_t Id) {
  Touch.setArgOperand(1,
                      ConstantInt::get(Touch.getArgOperand(1)->getType(), Id));
}

static uint32_t tapeFlag(const Plan &P, const Value *Base) {
  return P.packing() && P.packing()->copies(Base) ? SPWAVE_ON_TAPE : 0;
}

void Slicer::numberRegions() {
  const ArrayPlan *Latest = nullptr;
  for (auto [Touch, Array, Of] : Regions) {
    bool Fixed = P.Inspector->Fixed.contains(Of->At);
    // Such a load gets a marker of its own.
    if (Fixed && loads(*Of) &&
        Touch->arg_size() == Marker::FirstValue + InspectorSlice::Segment + 1) {
      Touch->eraseFromParent();
      continue;
    }
    spwave_access Entry = {};
    Entry.role = Of->Writes ? SPWAVE_WRITE : Fixed ? SPWAVE_FIXED : SPWAVE_READ;
    if (Of->At->hasMetadata(PromotedTag))
      Entry.role = SPWAVE_PROMOTED;
    Entry.array = S.arrayOf(Array->Base);
    Entry.granule = Of->granule();
    Entry.flags = (Array->How == ArrayPlan::Direct ? SPWAVE_DIRECT : 0) |
                  (Array->How == ArrayPlan::Segmented ? SPWAVE_SEGMENTED : 0) |
                  (P.Inspector->Apart.contains(Of->At) ? SPWAVE_APART : 0);
    Entry.flags |=
        tapeFlag(P, Array->Base) | (P.staysInStep(*Array) ? SPWAVE_IN_STEP : 0);
    if (const std::optional<ScratchArray> &Scratch = Array->Scratch) {
      Entry.role = SPWAVE_SCRATCH;
      Entry.granule = Scratch->Clean.getBitWidth() / 8;
      Entry.clean = Scratch->Clean.getZExtValue();
      Entry.flags |= Scratch->Audited ? SPWAVE_AUDITED : 0;
    }
    // All the resets of a scratch array share one entry.
    if (std::exchange(Latest, Array) != Array || !Array->Scratch)
      S.Accesses.push_back(Entry);
    setId(*Touch, S.Accesses.size() - 1);
  }
}

/// Where indices alternate with data in one array, the data must not be hashed.
uint32_t Slicer::strideOf(const Affine &Address, Value *Base,
                          uint64_t Bytes) const {
  const Term *Start = pointerIn(Address);
  if (!Start || !Base || Start->Value != Base ||
      !Address.assumptions().empty() || !isPowerOf2_64(Bytes) ||
      none_of(P.Analysis.Accesses, [&](const Access &A) {
        return A.Base == Base && !P.Inspector->Fixed.contains(A.At);
      }))
    return 0;
  uint64_t Stride = 0;
  for (auto [T, Factor] : Address.parts())
    if (T != Start)
      Stride = std::gcd(Stride, std::abs(Factor));
  return Stride > Bytes ? Stride : 0;
}

void Slicer::markIndexLoad(const IndexLoad &L) {
  const Access *Original = find_if(P.Analysis.Accesses, [&](const Access &A) {
    return Map.lookup(A.At) == L.Load;
  });
  const Term *Added = Values.termOf(L.Load);
  Value *Base = S.K.baseOf(L.Load->getPointerOperand());
  if (auto *Input = dyn_cast_if_present<Argument>(Base))
    Base = P.K.Body->getArg(Input->getArgNo());
  if (P.K.isSupplied(Base))
    return;
  if (Base && !is_contained(S.Bases, Base))
    S.Bases.push_back(Base);

  spwave_access Entry = {};
  Entry.role = SPWAVE_INDEX;
  Entry.array = S.arrayOf(Base);
  Entry.granule = L.Load->getDataLayout().getTypeStoreSize(L.Load->getType());
  // What the replay has read comes first.
  Entry.stage = L.Stage + (P.K.Replay != nullptr);
  Entry.stride = strideOf(Added ? Added->Address
                                : P.Analysis.Model.affine(Original->Pointer),
                          Base, Entry.granule);
  Entry.flags =
      (L.Speculative ? SPWAVE_SPECULATIVE : 0) | tapeFlag(P, Base) |
      (Ascending.contains(L.Load) ? SPWAVE_ASCENDING : 0) |
      (!Added && P.Inspector->Apart.contains(Original->At) ? SPWAVE_APART : 0);
  Entry.property = Ascending.lookup(L.Load);
  // A trace sees the writes to a shared array, and not those to a copy.
  auto HasBase = [&](const ArrayPlan *A) { return A->Base == Base; };
  if (isa<WavefrontPlan>(P) && Base && !(Entry.flags & SPWAVE_APART) &&
      any_of(P.Analysis.Accesses,
             [&](const Access &A) { return A.Writes && A.Base == Base; }) &&
      none_of(P.copied(), HasBase)) {
    Entry.flags |= SPWAVE_INTERLEAVED | SPWAVE_APART | SPWAVE_SPECULATIVE;
    Entry.stride = 0;
  }

  IRBuilder<> B(L.Load);
  Value *Low = L.Load->getPointerOperand();
  createMarker(B, Marker::Touch,
               {Low, B.CreatePtrAdd(Low, B.getInt64(Entry.granule)),
                B.getInt64(1), B.getInt64(0)},
               S.Accesses.size());
  S.Accesses.push_back(Entry);
}

void spwave::markStep(BasicBlock &Header) {
  if (none_of(Header, [](const Value &V) {
        const auto *M = dyn_cast<Marker>(&V);
        return M && M->kind() == Marker::Step;
      })) {
    IRBuilder<> B(Header.getTerminator());
    createMarker(B, Marker::Step, B.getInt64(1));
  }
}

/// In an iteration that may be rolled back, each loop has to be seen to end.
/// One that walks over a region does, since the runtime finds all of that
/// readable.
void Slicer::keepUnboundedLoops() {
  SmallPtrSet<const Loop *, 4> Bounded;
  for (const ArrayPlan &A : P.Arrays)
    for (const Region &R : A.Regions)
      if (const Loop *L =
              P.Analysis.Flow.Loops.getLoopFor(R.Of->At->getParent());
          R.LoopsCovered && !P.K.isSupplied(A.Base) &&
          P.Analysis.Model.variesIn(P.Analysis.Model.affine(R.Of->Pointer), *L))
        Bounded.insert(L);
  for (const Loop *Inner : P.Analysis.Flow.Loops.getLoopsInPreorder())
    if (!Bounded.contains(Inner))
      markStep(*cast<BasicBlock>(Map[Inner->getHeader()]));
}

Expected<InspectorSlice> Slicer::run() && {
  Function &F = *S.K.Body;
  for (const Check &C : P.Inspector->Verified.list()) {
    IRBuilderBase &B = Values.at(C.Site);
    createMarker(B, Marker::Check, Values.atLeast(C.Value, C.Min), C.Property);
  }
  for (const ArrayPlan &A : P.Arrays) {
    if (P.K.isSupplied(A.Base))
      continue;
    if (A.Base)
      S.Bases.push_back(A.Base);
    for (const Region &R : A.Regions)
      markRegion(R, A);
    if (A.How == ArrayPlan::Direct)
      markEdges(A);
  }
  for (auto [Number, Array] : enumerate(P.audited()))
    markAudits(*Array, Number);
  for (const Loop *L : P.StepLoops) {
    IRBuilder<> B(
        &*cast<BasicBlock>(Map[L->getHeader()])->getFirstInsertionPt());
    createMarker(B, Marker::Part, {});
  }
  dropUnavailable();
  if (P.MayRollBack)
    keepUnboundedLoops();
  pruneToMarkers(F);
  makeSpeculatable(F);

  numberRegions();
  for (const IndexLoad &L : findIndexLoads(S.K, P.Analysis.hasSpeculatedExit()))
    markIndexLoad(L);
  SmallVector<Value *> BaseOfAccess;
  for (const spwave_access &A : S.Accesses)
    BaseOfAccess.push_back(
        A.array == SPWAVE_NO_ARRAY ? nullptr : Values.copyOf(S.Bases[A.array]));
  S.Scalars = findKeyInputs(S.K, BaseOfAccess);

  coalesceRanges(S);

  ControlFlow Flow(F);
  for (Loop *Inner : Flow.Loops.getLoopsInPreorder())
    markStep(*Inner->getHeader());
  verifyKernel(S.K);
  SPWAVE_ASSERT(none_of(instructions(F), IsaPred<StoreInst, MemIntrinsic>),
                "an inspector writes nothing");
  // If the source itself loops on poison, this leaves the slice no way out.
  if (Error E = takeBothWays(F))
    return E;
  return std::move(S);
}

/// Each array of an affine nest is one access.
static InspectorSlice tabulate(const AffinePlan &P) {
  InspectorSlice S;
  for (const NestArray &Array : P.TheNest.Arrays) {
    const Instruction *First = Array.Accesses.front()->At;
    spwave_access &Entry = S.Accesses.emplace_back();
    Entry.array = S.Bases.size();
    Entry.granule = 1;
    Entry.role = Array.isWritten() ? SPWAVE_WRITE : SPWAVE_READ;
    if (Array.isFixed())
      Entry.role =
          First->hasMetadata(PromotedTag) ? SPWAVE_PROMOTED : SPWAVE_FIXED;
    Entry.stride = Array.PointerStride;
    Entry.table = Array.Table ? *Array.Table + 1 : 0;
    S.Bases.push_back(Array.Base);
  }
  append_range(S.Bases, P.basesOf(ArrayPlan::Filled));
  return S;
}

Expected<InspectorSlice> spwave::sliceInspector(const Plan &P) {
  Expected<InspectorSlice> S =
      P.Inspector ? Slicer(P).run() : tabulate(cast<AffinePlan>(P));
  if (!S)
    return S;
  if (Error E = sliceRow(P, *S))
    return E;
  if (Error E = sliceReplay(P, *S))
    return E;
  for (AllocaInst *Local : P.Analysis.temporaries()) {
    spwave_access &Entry = S->Accesses.emplace_back();
    Entry.role = SPWAVE_TEMPORARY;
    Entry.array = S->Bases.size();
    Entry.granule = 1;
    std::optional<TypeSize> Size =
        Local->getAllocationSize(Local->getDataLayout());
    S->Bases.push_back(Size
                           ? ConstantInt::get(P.K.iteration()->getType(), *Size)
                           : Local->getArraySize());
  }
  return S;
}
