//===- Solve.cpp - A whole solver against the serial one ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "benchmarks/sweeps/Solve.h"
#include "benchmarks/sweeps/Timing.h"

#include <cmath>
#include <numeric>
#include <optional>

using namespace spwave::bench;

static constexpr double Tolerance = 1e-8;
static constexpr int IterationsPerTurn = 10;

static double dot(const Vector &X, const Vector &Y) {
  return std::inner_product(X.begin(), X.end(), Y.begin(), 0.0);
}

namespace {
class Solver {
public:
  Solver(const Problem &P, Factory Make, const Vector &B)
      : C(Make(P)), R(C->toOwnOrder(B)), X(B.size()), Z(X), Direction(X),
        Product(X), Target(Tolerance * Tolerance * dot(B, B)) {}

  void iterateUpTo(int Limit) {
    for (; Iterations < Limit && !Converged; ++Iterations)
      iterate();
  }

  Vector solution() const { return C->toOriginalOrder(X); }
  /// Another order of the rows changes how dot products round.
  bool isExact() const { return C->isExact() && C->order().empty(); }
  bool hasConverged() const { return Converged; }
  int iterations() const { return Iterations; }

private:
  void iterate();

  std::unique_ptr<Contender> C;
  Vector R, X, Z, Direction, Product;
  double Target, Rho = 1;
  int Iterations = 0;
  bool Converged = false;
};
} // namespace

void Solver::iterate() {
  std::ranges::fill(Z, 0);
  C->step(R.data(), Z.data());
  double NewRho = dot(R, Z), Beta = NewRho / Rho;
  Rho = NewRho;
  for (size_t I = 0; I < X.size(); ++I)
    Direction[I] = Z[I] + Beta * Direction[I];
  C->multiply(Direction.data(), Product.data());
  double Alpha = Rho / dot(Direction, Product), SquaredNorm = 0;
  for (size_t I = 0; I < X.size(); ++I) {
    X[I] += Alpha * Direction[I];
    R[I] -= Alpha * Product[I];
    SquaredNorm += R[I] * R[I];
  }
  Converged = SquaredNorm <= Target;
}

static double relativeResidual(const Problem &P, const Vector &X,
                               const Vector &B) {
  Vector R(B.size());
  makeSerial(P)->multiply(X.data(), R.data());
  std::ranges::transform(B, R, R.begin(), std::minus());
  return std::sqrt(dot(R, R) / dot(B, B));
}

SolveResult spwave::bench::raceSolvers(const Problem &P, Factory Make,
                                       int MaxIterations) {
  const Vector B = randomVector(P.rows(), 1);
  std::optional<Solver> Serial, Other;
  double SerialTime = secondsOf([&] { Serial.emplace(P, makeSerial, B); });
  double Time = secondsOf([&] { Other.emplace(P, Make, B); });
  for (int Limit = 0; Limit < MaxIterations &&
                      !(Serial->hasConverged() && Other->hasConverged());) {
    Limit += std::min(IterationsPerTurn, MaxIterations - Limit);
    SerialTime += secondsOf([&] { Serial->iterateUpTo(Limit); });
    Time += secondsOf([&] { Other->iterateUpTo(Limit); });
  }

  Vector Expected = Serial->solution(), Seen = Other->solution();
  // Rounding can move the residual of an unfinished solve a good deal.
  bool Correct = Other->isExact()
                     ? Seen == Expected
                     : relativeResidual(P, Seen, B) <=
                           4 * (relativeResidual(P, Expected, B) + Tolerance);
  return {SerialTime, Time, Other->iterations(), Correct};
}
