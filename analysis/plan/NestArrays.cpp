//===- NestArrays.cpp - The arrays of an affine nest ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each array gets the first of these that fits it: affine subscripts,
/// subscripts that are affine by cases, the row inspector, or the serial part.
///
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Refusal.h"
#include "analysis/plan/Strategies.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallSet.h"

#include <numeric>

using namespace llvm;
using namespace spwave;

/// With more accesses than this, an array's neighbouring ones count as one.
static constexpr size_t MaxAccesses = 32;
/// How many pointers lead to an element at most, and how far apart they lie.
static constexpr size_t MaxTables = 3;
static constexpr int64_t PointerBytes = 8, MaxPointerStride = 1 << 20;

namespace {
class ArrayModeller {
public:
  explicit ArrayModeller(AffinePlan &P) : P(P), N(P.TheNest), Model(N.Model) {}

  Error run();

private:
  /// An element, and the loads of the pointers that lead to it.
  struct Found {
    const Access *Of;
    Element E;
    SmallVector<const Access *, 0> Pointers;
  };

  std::optional<SmallVector<const Access *, 0>> pointersTo(const Access &A);
  bool addElements(const Span &S, bool ByCases, SmallVectorImpl<Found> &Out);
  bool addTables(MutableArrayRef<Found> Members, NestArray &Rows);
  bool addArray(MutableArrayRef<Found> Members);
  bool model(ArrayRef<const Access *> Accesses, bool ByCases);
  bool model(ArrayRef<const Access *> Accesses);
  bool follow(ArrayRef<const Access *> Accesses);
  bool modelWritten(const ArrayPlan &Array);
  bool modelRead(const ArrayPlan &Array);
  bool makeTallies();

  AffinePlan &P;
  Nest &N;
  NestModel &Model;
};
} // namespace

/// The load that gives the base of \p A, then the one that gives the base of
/// that, and so on.
std::optional<SmallVector<const Access *, 0>>
ArrayModeller::pointersTo(const Access &A) {
  SmallVector<const Access *, 0> Chain;
  for (const Access *Own = &A; !Own->Base; Chain.push_back(Own)) {
    SmallVector<Value *, 2> Roots = P.K.rootsOf(Own->Pointer);
    Own = std::ranges::find(P.Analysis.Accesses, Roots.front(), &Access::At);
    if (Roots.size() != 1 || Own == P.Analysis.Accesses.end() ||
        Chain.size() == MaxTables)
      return std::nullopt;
  }
  return Chain;
}

bool ArrayModeller::addElements(const Span &S, bool ByCases,
                                SmallVectorImpl<Found> &Out) {
  BasicBlock *Site = S.At->getParent();
  auto Chain = pointersTo(*S.First);
  auto Translate = [&] {
    std::optional<Polynomial> Offset = Model.offset(S.First->Pointer, Site),
                              Bytes = Model.size(S.Bytes, Site);
    if (!Offset || !Bytes)
      return false;
    Element E = {{Site}, *Offset + S.Offset, *Bytes};
    for (const Access *Load : *Chain) {
      Offset = Model.offset(Load->Pointer, Site);
      if (!Offset)
        return false;
      E.Pointers.push_back(*Offset);
    }
    Out.push_back({S.First, std::move(E), *Chain});
    return true;
  };
  if (!Chain || !ByCases)
    return Chain && Translate();

  std::optional<SmallVector<Place>> Cases = Model.forEachCase(Site, Translate);
  if (Cases)
    for (auto [Own, Where] :
         zip_equal(MutableArrayRef(Out).take_back(Cases->size()), *Cases))
      Own.E.Case = Where.Case;
  return Cases.has_value();
}

/// What the offsets of the pointers at one \p Level are multiples of, but for
/// their constants.
static int64_t strideAt(size_t Level, auto &&Members) {
  int64_t Stride = 0;
  for (const auto &Own : Members)
    if (Level < Own.Pointers.size())
      for (const auto &[Product, Factor] : Own.E.Pointers[Level].terms())
        Stride = Product.empty() ? Stride : std::gcd(Stride, Factor);
  return Stride ? Stride : PointerBytes;
}

/// The place of a row's pointer gives its elements further subscripts. The
/// runtime checks that no two places lead to the same bytes.
bool ArrayModeller::addTables(MutableArrayRef<Found> Members, NestArray &Rows) {
  const Found &First = Members.front();
  for (size_t Level : reverse(seq(First.Pointers.size()))) {
    const Access *Load = First.Pointers[Level];
    NestArray Table = {Load->Base ? Load->Base : Rows.Base, {Load}};
    for (const Found &Own : Members)
      Table.Elements.push_back({Own.E, Own.E.Pointers[Level], PointerBytes});
    std::optional<Shape> Dimensions = delinearize(Table.Elements, Model);
    Table.PointerStride = strideAt(Level, Members);
    Table.FirstPointer = First.E.Pointers[Level].constant();
    if (!Dimensions || Table.PointerStride < PointerBytes ||
        Table.PointerStride > MaxPointerStride ||
        any_of(Table.Elements, [&](const Element &E) {
          return (E.Offset.constant() - Table.FirstPointer) %
                 Table.PointerStride;
        }))
      return false;
    for (auto [Own, Pointer] : zip_equal(Rows.Elements, Table.Elements))
      Own.Subscripts.append(Pointer.Subscripts);

    Table.Dimensions = std::move(*Dimensions);
    Table.Elements.clear();
    Table.IsInjective = Rows.IsInjective;
    Table.Table = std::exchange(Rows.Table, N.Arrays.size());
    N.Arrays.push_back(std::move(Table));
  }
  return true;
}

bool ArrayModeller::addArray(MutableArrayRef<Found> Members) {
  const Access &First = *Members.front().Of;
  NestArray Array = {First.Base
                         ? First.Base
                         : Constant::getNullValue(First.Pointer->getType())};
  for (const Found &Own : Members) {
    Array.Accesses.push_back(Own.Of);
    Array.Elements.push_back(Own.E);
  }
  Array.IsInjective = Array.isWritten();
  if (Array.isWritten() && !P.Analysis.Flow.Loops.empty())
    measureInSteps(Array.Elements, Model);
  std::optional<Shape> Dimensions = delinearize(Array.Elements, Model);
  if (!Dimensions || !addTables(Members, Array))
    return false;
  Array.Dimensions = std::move(*Dimensions);
  N.Arrays.push_back(std::move(Array));
  return true;
}

/// Whether two offsets are a constant distance apart in the first iteration.
static bool startTogether(const Polynomial &A, const Polynomial &B) {
  Polynomial Gap = A - B;
  return (Gap - Gap.factorOf(0) * Polynomial::of(0)).degree() == 0;
}

/// The parameters that a counter is multiplied by.
static SmallSet<Symbol, 4> stridesOf(const Polynomial &Offset) {
  SmallSet<Symbol, 4> Found;
  for (const Polynomial::Monomial &Product : make_first_range(Offset.terms()))
    if (!Product.empty() && Product.front() < NumCounters)
      for (Symbol S : drop_begin(Product))
        Found.insert(S);
  return Found;
}

/// Whether two offsets seem to be into two grids that share one allocation,
/// because each has a stride of its own.
static bool seemCarvedApart(const Polynomial &A, const Polynomial &B) {
  SmallSet<Symbol, 4> First = stridesOf(A), Second = stridesOf(B);
  return !set_is_subset(First, Second) && !set_is_subset(Second, First);
}

/// Accesses that share a base may count as several arrays, whose overlap is
/// checked at run time.
bool ArrayModeller::model(ArrayRef<const Access *> Accesses, bool ByCases) {
  SmallVector<const Access *> Joined;
  SmallVector<Span> Spans;
  for (const Access *A : Accesses)
    if (Accesses.size() > MaxAccesses && A->Base && !A->isFixed())
      Joined.push_back(A);
    else
      Spans.emplace_back(*A);
  Spans.append(findSpans(Joined, Model.evolution()));
  SmallVector<Found, 0> All;
  if (!all_of(Spans,
              [&](const Span &S) { return addElements(S, ByCases, All); }))
    return false;

  auto AreOne = [&](const Found &A, const Found &B) {
    if (A.Of->isFixed() || B.Of->isFixed() ||
        A.Pointers.size() != B.Pointers.size())
      return false;
    // In a single loop, `x[i]` and `x[i + n]` count as two.
    if (A.Pointers.empty())
      return P.Analysis.Flow.Loops.empty()
                 ? ByCases || startTogether(A.E.Offset, B.E.Offset)
                 : !seemCarvedApart(A.E.Offset, B.E.Offset);
    // So do the rows behind two fields of a structure.
    return A.Pointers.back()->Base == B.Pointers.back()->Base &&
           all_of(seq(A.Pointers.size()), [&](size_t Level) {
             return (A.E.Pointers[Level] - B.E.Pointers[Level]).constant() %
                        strideAt(Level, ArrayRef<Found>{A, B}) ==
                    0;
           });
  };
  SmallVector<SmallVector<Found, 0>> Groups;
  for (const Found &Own : All) {
    auto *Place = find_if(
        Groups, [&](ArrayRef<Found> Old) { return AreOne(Old.front(), Own); });
    (Place == Groups.end() ? Groups.emplace_back() : *Place).push_back(Own);
  }
  return all_of(Groups,
                [&](MutableArrayRef<Found> Own) { return addArray(Own); });
}

bool ArrayModeller::model(ArrayRef<const Access *> Accesses) {
  return N.tentatively([&] { return model(Accesses, /*ByCases=*/false); }) ||
         N.tentatively([&] { return model(Accesses, /*ByCases=*/true); });
}

/// Leaves \p Accesses to the row inspector, if they have one pitch.
bool ArrayModeller::follow(ArrayRef<const Access *> Accesses) {
  const Pitches &Moves = P.Analysis.Moves;
  const SCEV *Step = Moves.of(*Accesses.front());
  // A sparse loop has an inspector that can also order its rows.
  if (!Step || !P.K.Dense || P.Analysis.Flow.Loops.empty() ||
      any_of(Accesses, [&](const Access *A) {
        return Moves.of(*A) != Step || (A->Writes && Step->isZero());
      }))
    return false;
  std::optional<Polynomial> Pitch;
  if (!N.tentatively(
          [&] { return (Pitch = Model.invariant(Step)).has_value(); }))
    return false;
  P.ByRow.push_back(
      {Accesses.front()->Base, findSpans(Accesses, Model.evolution()), *Pitch});
  return true;
}

static std::pair<SmallVector<const Access *>, SmallVector<const Access *>>
divide(ArrayRef<const Access *> Accesses,
       function_ref<bool(const Access *)> IsFirst) {
  SmallVector<const Access *> First, Second;
  for (const Access *A : Accesses)
    (IsFirst(A) ? First : Second).push_back(A);
  return {First, Second};
}

static auto splitOffFixed(const ArrayPlan &Array) {
  return divide(Array.Accesses, std::mem_fn(&Access::isFixed));
}

bool ArrayModeller::modelWritten(const ArrayPlan &Array) {
  auto [Fixed, Rest] = splitOffFixed(Array);
  return model(Array.Accesses) || (model(Fixed) && follow(Rest));
}

bool ArrayModeller::modelRead(const ArrayPlan &Array) {
  if (N.tentatively([&] { return model(Array.Accesses, /*ByCases=*/false); }))
    return true;
  // Any entry of a constant table will do, unless the index may be stale.
  auto *Table = dyn_cast_if_present<GlobalVariable>(Array.Base);
  if (Table && Table->isConstant() && !P.MayRollBack && !P.Histograms)
    return true;
  if (model(Array.Accesses))
    return true;

  auto [Rest, Regular] = divide(Array.Accesses, [&](const Access *A) {
    return !P.Analysis.Moves.of(*A) || A->isFixed();
  });
  while (!Regular.empty()) {
    auto [Alike,
          Others] = divide(Regular, [&, &Regular = Regular](const Access *A) {
      return P.Analysis.Moves.of(*A) == P.Analysis.Moves.of(*Regular.front());
    });
    if (!follow(Alike))
      return false;
    Regular = std::move(Others);
  }
  return Rest.size() < Array.Accesses.size() && model(Rest);
}

/// Whether \p Load only leads to a new value for its own element.
static bool isUpdate(const Access *Load) {
  Value *V = Load->At;
  while (V->hasOneUse() && !isa<StoreInst, PHINode>(V))
    V = V->user_back();
  return isa<StoreInst>(V) && getLoadStorePointerOperand(V) == Load->Pointer;
}

/// A fold cannot be undone. So if one array is a tally, the executor must write
/// none but work arrays, and all the others are tallies too.
bool ArrayModeller::makeTallies() {
  auto IsComputed = [&](const Access &A) {
    return A.Writes && P.Analysis.Dataflow.isUnavailable(A.Pointer);
  };
  // An inspector serves a single loop whose subscripts it can know.
  if (P.Histograms || (P.Analysis.Flow.Loops.empty() &&
                       none_of(P.Analysis.Accesses, IsComputed)))
    return false;
  P.HasTallies = P.MayRollBack = true;
  for (RowArray &Array : P.ByRow)
    Array.IsMarked = false;
  for (ArrayPlan &Array : P.Arrays) {
    if (Array.How != ArrayPlan::Traced)
      continue;
    auto [Fixed, Rest] = splitOffFixed(Array);
    // If it turns out to lie in a work array, what it then reads is stale.
    if (!Array.Base || !model(Fixed) ||
        (P.has(ArrayPlan::Work) && !all_of(Rest, [](const Access *A) {
           return A->Writes || isUpdate(A);
         })))
      return false;
    Array.Accesses = Rest;
    Array.How = ArrayPlan::Serial;
  }
  return true;
}

Error ArrayModeller::run() {
  // A guard is modelled only if its inputs matter, so those go first.
  Model.survey([&] {
    for (const Access &A : P.Analysis.Accesses)
      Model.offset(A.Pointer, A.At->getParent());
  });
  Model.factsAt(&P.K.Body->getEntryBlock());
  Model.survey([&] {
    for (const Loop *L : P.Analysis.Flow.Loops.getLoopsInPreorder())
      Model.rounds(*L);
  });

  const ArrayPlan *Failed = nullptr;
  auto ModelsAll = [&](ArrayPlan::Treatment How, auto Method) {
    return all_of(P.Arrays, [&](const ArrayPlan &Array) {
      Failed = &Array;
      return Array.How != How || (this->*Method)(Array);
    });
  };
  // An access that does not move evenly is the likeliest to blame.
  auto Refuse = [&] {
    if (!Failed)
      return refuse(Reason::NotAffine);
    const auto *Uneven = find_if(Failed->Accesses, [&](const Access *A) {
      return !P.Analysis.Moves.of(*A);
    });
    return refuseArray(
        Reason::NotAffine,
        Uneven == Failed->Accesses.end() ? *Failed->Accesses.front() : **Uneven,
        P.K);
  };
  size_t WorkArrays = P.ByRow.size();
  if (!N.tentatively([&] {
        return ModelsAll(ArrayPlan::Traced, &ArrayModeller::modelWritten);
      })) {
    P.ByRow.resize(WorkArrays);
    if (!makeTallies())
      return Refuse();
  }
  if (!ModelsAll(ArrayPlan::ReadOnly, &ArrayModeller::modelRead))
    return Refuse();
  return Error::success();
}

Error spwave::modelArrays(AffinePlan &P) { return ArrayModeller(P).run(); }
