//===- NestDependences.cpp - Exact dependences of an affine nest ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/affine/NestDependences.h"
#include "isl/constraint.h"
#include <numeric>

using namespace llvm;
using namespace spwave;

/// The dimensions of a set. Inside is one within the main loop, and else zero.
enum Position : uint8_t {
  Row,
  Step,
  Inside,
  InnerCounters,
  FirstSubscript = InnerCounters + NumCounters - 1,
};

using Variables = ArrayRef<std::pair<unsigned, int64_t>>;

/// The points at which \p Value plus the multiples in \p More is not negative.
static isl::set nonNegative(const isl::space &Space, const Polynomial &Value,
                            Variables More = {}) {
  if (Space.is_null())
    return {};
  auto Number = [&](int64_t N) {
    return isl_val_int_from_si(Space.ctx().get(), N);
  };
  isl_constraint *C =
      isl_constraint_alloc_inequality(isl_local_space_from_space(Space.copy()));
  auto Set = [&](isl_dim_type Kind, unsigned Index, int64_t Factor) {
    C = isl_constraint_set_coefficient_val(C, Kind, static_cast<int>(Index),
                                           Number(Factor));
  };
  for (const auto &[Product, Factor] : Value.terms())
    if (Product.empty())
      C = isl_constraint_set_constant_val(C, Number(Factor));
    else if (Symbol S = Product[0]; S >= NumCounters)
      Set(isl_dim_param, S - NumCounters, Factor);
    else
      Set(isl_dim_set, S ? InnerCounters + S - 1 : unsigned{Row}, Factor);
  for (auto [Index, Factor] : More)
    Set(isl_dim_set, Index, Factor);
  return isl::manage(isl_set_from_basic_set(isl_basic_set_from_constraint(C)));
}

/// The points whose dimension \p Index is from \p Low to \p High.
static isl::set between(const isl::space &Space, unsigned Index,
                        const Polynomial &Low, const Polynomial &High) {
  return nonNegative(Space, Low * -1, {{Index, 1}})
      .intersect(nonNegative(Space, High, {{Index, -1}}));
}

static isl::set equalTo(const isl::space &Space, unsigned Index,
                        const Polynomial &Value) {
  return between(Space, Index, Value, Value);
}

NestDependences::NestDependences(NestModel &Model, const Loop *Main,
                                 const Solver &Isl)
    : Model(Model), Main(Main), Context(Isl.get()) {
  if (!Main)
    return;
  LastStep = Model.rounds(*Main).value_or(0);
  FromMain = blocksBefore({Main->getHeader()});
}

static isl::set multiplesOf(int64_t Divisor, const Polynomial &Value,
                            const isl::space &Space) {
  if (Space.is_null())
    return {};
  unsigned Quotient = isl_space_dim(Space.get(), isl_dim_set);
  isl::space Wider = Space.add_dims(isl::dim::set, 1);
  return nonNegative(Wider, Value, {{Quotient, -Divisor}})
      .intersect(nonNegative(Wider, Value * -1, {{Quotient, Divisor}}))
      .project_out(isl::dim::set, Quotient, 1);
}

isl::set NestDependences::domain(Place Where, const isl::space &Space) {
  BlockFacts Facts = Model.factsAt(Where);
  Facts.add(Model.axioms());
  isl::set Points = isl::set::universe(Space);
  for (const Polynomial &Fact : Facts.NonNegative)
    Points = Points.intersect(nonNegative(Space, Fact));
  for (const Polynomial &Fact : Facts.NonZero)
    Points = Points.intersect(
        nonNegative(Space, Fact - 1).unite(nonNegative(Space, Fact * -1 - 1)));
  for (const auto &[Value, Divisor] : Facts.Multiples)
    Points = Points.intersect(multiplesOf(Divisor, Value, Space));
  return Points;
}

/// The domain, with the step that each point belongs to.
isl::set NestDependences::timed(Place Where, const isl::space &Space) {
  BasicBlock *Site = Where.Site;
  bool Within = Main && Main->contains(Site);
  isl::set Steps = equalTo(Space, Step, Within ? Polynomial::of(1) : 0);
  if (Main && !Within && FromMain.contains(Site)) {
    BasicBlock *Entry = Main->getLoopPreheader();
    isl::set Entered = domain({Entry}, Space);
    isl::set Last = Entered.intersect(equalTo(Space, Step, LastStep));
    if (Model.flow().Dominators.dominates(Entry, Site))
      Steps = Last;
    else
      Steps = Last.unite(Model.factsAt(Entry).Exact ? Steps.subtract(Entered)
                                                    : Steps);
  }
  return domain(Where, Space)
      .intersect(Steps)
      .intersect(equalTo(Space, Inside, Within));
}

/// The most bytes by which all first subscripts and sizes can be divided.
static int64_t unitOf(ArrayRef<Element> Elements) {
  int64_t Unit = 0;
  for (const Element &E : Elements)
    for (const Polynomial *P : {&E.Subscripts[0], &E.Bytes})
      for (int64_t Factor : make_second_range(P->terms()))
        Unit = std::gcd(Unit, Factor);
  return std::max<int64_t>(Unit, 1);
}

/// Adds the subscripts of \p E to \p Points, and projects the inner counters
/// out.
isl::set NestDependences::touched(const Element &E, int64_t Unit,
                                  isl::set Points) {
  isl::space Space = Points.get_space();
  Polynomial First = Polynomial(E.Subscripts[0]).takeMultiplesOf(Unit);
  Polynomial Count = Polynomial(E.Bytes).takeMultiplesOf(Unit);
  Points = Points.intersect(
      between(Space, FirstSubscript, First, First + Count - 1));
  for (unsigned D = 1; D < E.Subscripts.size(); ++D)
    Points =
        Points.intersect(equalTo(Space, FirstSubscript + D, E.Subscripts[D]));
  return Points.project_out(isl::dim::set, InnerCounters, NumCounters - 1);
}

static isl::space spaceFor(ArrayElements Array, const NestModel &Model,
                           isl::ctx Context) {
  return isl::space(Context, Model.parameters().size() + 1,
                    FirstSubscript + Array.Elements[0].Subscripts.size());
}

isl::map NestDependences::conflicts(ArrayElements Array) {
  isl::space Space = spaceFor(Array, Model, Context);
  int64_t Unit = unitOf(Array.Elements);
  isl::set Written = isl::set::empty(Space).project_out(
      isl::dim::set, InnerCounters, NumCounters - 1);
  isl::set Used = Written;
  for (auto [A, E] : zip_equal(Array.Accesses, Array.Elements)) {
    isl::set Own = touched(E, Unit, timed(E, Space));
    Used = Used.unite(Own);
    if (A->Writes)
      Written = Written.unite(Own);
  }
  auto ByTime = [](const isl::set &Points) {
    return isl::map::from_range(Points.coalesce())
        .move_dims(isl::dim::in, 0, isl::dim::out, 0, InnerCounters);
  };
  isl::map Pairs = ByTime(Written).apply_range(ByTime(Used).reverse());
  return Pairs.unite(Pairs.reverse());
}

/// Whether no pair in \p Conflicts makes all of \p Claims true. Each claim is
/// that a sum over the two steps, less a constant, is not negative.
static bool
excludes(const isl::map &Conflicts,
         ArrayRef<std::pair<SmallVector<std::pair<unsigned, int64_t>>, int64_t>>
             Claims) {
  isl::set Pairs = Conflicts.wrap().flatten();
  for (const auto &[Sum, Least] : Claims)
    Pairs = Pairs.intersect(nonNegative(Pairs.get_space(), -Least, Sum));
  return Pairs.is_empty().is_true();
}

/// Where the dimensions of the second step of a pair start.
static constexpr unsigned Next = InnerCounters;

bool NestDependences::areRowsIndependent(const isl::map &Conflicts) const {
  return excludes(Conflicts, {{{{Next + Row, 1}, {Row, -1}}, 1}});
}

bool NestDependences::areStepsIndependent(const isl::map &Conflicts) const {
  return excludes(Conflicts, {{{{Next + Row, 1}, {Row, -1}}, 0},
                              {{{Next + Row, -1}, {Row, 1}}, 0},
                              {{{Next + Step, 1}, {Step, -1}}, 1},
                              {{{Inside, 1}, {Next + Inside, 1}}, 2}});
}

/// How many columns the second step of a pair lies before the first.
static SmallVector<std::pair<unsigned, int64_t>> setback(int64_t Skew) {
  return {{Step, 1}, {Row, Skew}, {Next + Step, -1}, {Next + Row, -Skew}};
}

bool NestDependences::allowsTiles(const isl::map &Conflicts,
                                  unsigned Skew) const {
  return excludes(Conflicts,
                  {{{{Next + Row, 1}, {Row, -1}}, 1}, {setback(Skew), 1}});
}

bool NestDependences::areColumnsIndependent(const isl::map &Conflicts,
                                            unsigned Skew) const {
  return excludes(Conflicts, {{{{Next + Row, 1}, {Row, -1}}, 1},
                              {setback(Skew), 0},
                              {{{Inside, 1}, {Next + Inside, 1}}, 2}});
}
