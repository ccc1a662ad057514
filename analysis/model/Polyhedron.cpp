//===- Polyhedron.cpp - Constraints on two iterations, in isl -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/model/Polyhedron.h"
#include "isl/constraint.h"
#include "isl/mat.h"
#include "isl/options.h"
#include "isl/set.h"
#include "isl/space.h"
#include "isl/val.h"

using namespace llvm;
using namespace spwave;

/// Nothing is proved with more. isl's budget counts operations, but not their
/// size. Incomplete factorizations need about half as many.
static constexpr size_t MaxVariables = 32;

Joint Joint::operator-(Joint Other) const {
  Other.Source = Source - Other.Source;
  Other.Sink = Sink - Other.Sink;
  return Other;
}

Solver::Solver(unsigned Operations) : Context(isl_ctx_alloc(), isl_ctx_free) {
  isl_options_set_on_error(get(), ISL_ON_ERROR_CONTINUE);
  // To isl, zero means no limit.
  isl_ctx_set_max_operations(get(), std::max(Operations, 1U));
}

bool Solver::isSpent() const {
  return isl_ctx_last_error(get()) != isl_error_none;
}

void Polyhedron::Releaser::operator()(isl_basic_set *Set) const {
  isl_basic_set_free(Set);
}

Polyhedron::Polyhedron(const Solver &Isl)
    : Points(isl_basic_set_universe(isl_space_set_alloc(Isl.get(), 0, 0))) {}

/// Returns the points at which \p E is not negative.
Polyhedron::Set Polyhedron::with(const Joint &E) {
  SmallDenseMap<unsigned, int64_t> Factors;
  for (Side S : {Side::Source, Side::Sink})
    for (auto [T, Factor] : E.of(S).parts()) {
      Variable V = {T, T->What == Term::Input ? Side::Source : S};
      if (Variables.insert(V))
        Points.reset(isl_basic_set_add_dims(Points.release(), isl_dim_set, 1));
      Factors[find(Variables, V) - Variables.begin()] += Factor;
    }
  if (!Points || Variables.size() > MaxVariables)
    return nullptr;

  auto Number = [&](int64_t Value) {
    return isl_val_int_from_si(isl_basic_set_get_ctx(Points.get()), Value);
  };
  isl_constraint *C = isl_constraint_alloc_inequality(
      isl_basic_set_get_local_space(Points.get()));
  C = isl_constraint_set_constant_val(
      C, Number(E.Source.constant() + E.Sink.constant()));
  for (auto [Position, Factor] : Factors)
    C = isl_constraint_set_coefficient_val(
        C, isl_dim_set, static_cast<int>(Position), Number(Factor));
  return Set(isl_basic_set_add_constraint(isl_basic_set_copy(Points.get()), C));
}

static Joint negated(const Joint &E) { return Joint(Side::Source, 0) - E; }

void Polyhedron::addNonNegative(const Joint &E) { Points = with(E); }

void Polyhedron::addZero(const Joint &E) {
  addNonNegative(E);
  addNonNegative(negated(E));
}

bool Polyhedron::isProvedEmpty() const {
  return isl_basic_set_is_empty(Points.get()) == isl_bool_true;
}

bool Polyhedron::provesNonNegative(const Joint &E) {
  return isl_basic_set_is_empty(with(negated(E) - 1).get()) == isl_bool_true;
}

bool Polyhedron::provesZero(const Joint &E) {
  return provesNonNegative(E) && provesNonNegative(negated(E));
}

/// Reads an entry of \p Matrix, unless it is missing or large.
static std::optional<int64_t> entry(isl_mat *Matrix, int Row, size_t Column) {
  std::unique_ptr<isl_val, decltype(&isl_val_free)> Value(
      isl_mat_get_element_val(Matrix, Row, static_cast<int>(Column)),
      isl_val_free);
  if (!Value || std::abs(isl_val_get_d(Value.get())) > INT32_MAX)
    return std::nullopt;
  return isl_val_get_num_si(Value.get());
}

/// Rearranges the equation in one row of \p Matrix. There is a column for each
/// of \p Terms, where null stands for the unknown, and one for the constant.
static std::optional<Affine> isolate(isl_mat *Matrix, int Row,
                                     ArrayRef<const Term *> Terms) {
  Affine Rest;
  int64_t Own = 0;
  for (size_t Column = 0; Column <= Terms.size(); ++Column) {
    std::optional<int64_t> Factor = entry(Matrix, Row, Column);
    if (!Factor)
      return std::nullopt;
    if (Column == Terms.size())
      Rest = Rest + *Factor;
    else if (Terms[Column])
      Rest = Rest + Affine(*Terms[Column]) * *Factor;
    else
      Own = *Factor;
  }
  return std::abs(Own) == 1 ? std::optional(Rest * -Own) : std::nullopt;
}

std::optional<Affine> Polyhedron::solveFor(Variable Unknown,
                                           ArrayRef<const Term *> Known) const {
  isl_basic_set *Hull =
      isl_basic_set_affine_hull(isl_basic_set_copy(Points.get()));
  SmallVector<const Term *> Kept;
  for (Variable V : Variables) {
    bool Usable = V.first->What == Term::Input ||
                  (V.second != Unknown.second && is_contained(Known, V.first));
    if (Usable || V == Unknown)
      Kept.push_back(Usable ? V.first : nullptr);
    else
      Hull = isl_basic_set_remove_dims(Hull, isl_dim_set, Kept.size(), 1);
  }
  Set Projected(isl_basic_set_remove_divs(Hull));
  std::unique_ptr<isl_mat, decltype(&isl_mat_free)> Equations(
      isl_basic_set_equalities_matrix(Projected.get(), isl_dim_param,
                                      isl_dim_set, isl_dim_div, isl_dim_cst),
      isl_mat_free);
  for (int Row = 0; Row < isl_mat_rows(Equations.get()); ++Row)
    if (std::optional<Affine> Solution = isolate(Equations.get(), Row, Kept))
      return Solution;
  return std::nullopt;
}
