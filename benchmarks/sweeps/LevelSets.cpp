//===- LevelSets.cpp - The hand-written OpenMP baseline -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs a LevelPlan on a copy of the matrix whose rows and columns are in level
/// order, so that each task streams through memory. The vectors stay in that
/// order too, as they would for a whole solve. Entries keep their order within
/// a row, and so results are those of the serial loops.
///
//===----------------------------------------------------------------------===//

#include "benchmarks/sweeps/Contender.h"
#include "benchmarks/sweeps/TaskTeam.h"

using namespace spwave::bench;

static Matrix permute(const Matrix &M, const std::vector<int> &Order,
                      const std::vector<int> &PositionOf) {
  if (M.Rows == 0)
    return {};
  Matrix New = {
      M.Rows, {0}, std::vector<int>(M.nonzeros()), Vector(M.nonzeros()), {}};
  for (int Row : Order)
    New.RowStart.push_back(New.RowStart.back() + M.RowStart[Row + 1] -
                           M.RowStart[Row]);
#pragma omp parallel for
  for (int I = 0; I < M.Rows; ++I)
    for (int To = New.RowStart[I], From = M.RowStart[Order[I]];
         To < New.RowStart[I + 1]; ++To, ++From) {
      New.Column[To] = PositionOf[M.Column[From]];
      New.Value[To] = M.Value[From];
    }
  return New;
}

static Problem permute(const Problem &P, const std::vector<int> &Order) {
  std::vector<int> PositionOf(Order.size());
  for (int Position = 0; int Row : Order)
    PositionOf[Row] = Position++;
  Vector Inverse(P.InverseDiagonal.size());
  for (size_t I = 0; I < Inverse.size(); ++I)
    Inverse[I] = P.InverseDiagonal[Order[I]];
  return {P.Kind, permute(P.A, Order, PositionOf), std::move(Inverse),
          permute(P.Lower, Order, PositionOf),
          permute(P.Upper, Order, PositionOf)};
}

namespace {
class LevelSets : public Contender {
public:
  explicit LevelSets(const Problem &Original)
      : Plan(Original, Team.size()), P(permute(Original, Plan.Order)),
        Product(makeLimit(P)) {}

  void step(const double *B, double *X) override {
    const double *Inverse = P.InverseDiagonal.data();
    MatrixView A(P.A), L(P.Lower), U(P.Upper);
    if (P.Kind == Kernel::GaussSeidel) {
      auto Relax = [=](int I) { X[I] = A.relax(I, Inverse, B, X); };
      sweep<true>(Relax);
      sweep<false>(Relax);
    } else {
      sweep<true>([=](int I) { X[I] = L.solveLower(I, B, X); });
      sweep<false>([=](int I) { X[I] = U.solveUpper(I, X); });
    }
  }

  void multiply(const double *X, double *Y) override {
    Product->multiply(X, Y);
  }

  std::span<const int> order() const override { return Plan.Order; }

  size_t extraBytes() const override {
    return Plan.bytes() + P.matrixBytes() +
           P.InverseDiagonal.size() * sizeof(double);
  }

private:
  template <bool Forward, typename Callable> void sweep(Callable Row) {
    Team.run(Forward ? Plan.Forward : Plan.Backward,
             [=](int, LevelPlan::Task T) {
               for (int I = 0; I < T.End - T.Begin; ++I)
                 Row(Forward ? T.Begin + I : T.End - 1 - I);
             });
  }

  TaskTeam Team;
  LevelPlan Plan;
  Problem P;
  std::unique_ptr<Contender> Product;
};
} // namespace

std::unique_ptr<Contender> spwave::bench::makeLevelSets(const Problem &P) {
  return std::make_unique<LevelSets>(P);
}
