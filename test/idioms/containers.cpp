// Sweeps over standard containers, in members and in lambdas.
//
// DEFINE: %{build} = %clangxx -std=c++20 -O2 -Wall -Wextra -Werror %s
// RUN: %{build} -o %t.serial
// RUN: %{build} -g1 %spwave -o %t.spwave
// RUN: %compare-by-line | FileCheck %s

#include "../Inputs/grid.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <memory>
#include <numeric>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <valarray>
#include <vector>

using Vector = std::vector<double>;
using Entry = std::pair<int, double>;
using Rows = std::vector<std::vector<Entry>>;

KERNEL void nestedVectors(const Rows &A, Vector &X) {
  // CHECK: containers.cpp:[[@LINE+1]]: scheduled
  for (size_t I = 0; I < A.size(); ++I)
    for (auto [J, Value] : A[I])
      X[I] -= Value * X[J];
}

KERNEL void reverseIterators(const Rows &A, Vector &X) {
  auto Out = X.rbegin();
  // CHECK: containers.cpp:[[@LINE+1]]: scheduled
  for (auto Row = A.rbegin(); Row != A.rend(); ++Row, ++Out)
    *Out = std::accumulate(
        Row->begin(), Row->end(), *Out,
        [&](double Sum, Entry E) { return Sum - E.second * X[E.first]; });
}

KERNEL void checkedAccess(const Rows &A, Vector &X) {
  // CHECK: containers.cpp:[[@LINE+1]]: scheduled
  for (unsigned I = 0; I < A.size(); ++I) {
    for (unsigned K = 0; K < A.at(I).size(); ++K)
      X.at(I) -= A.at(I).at(K).second * X.at(A.at(I).at(K).first);
    if (std::isnan(X[I]))
      throw std::runtime_error("row " + std::to_string(I));
  }
}

KERNEL void spans(std::span<const int> Ptr, std::span<const int> Col,
                  std::span<const double> Val, std::span<double> X) {
  // CHECK: containers.cpp:[[@LINE+1]]: scheduled
  for (size_t I : std::views::iota(size_t{0}, X.size()) | std::views::reverse) {
    auto Row = Col.subspan(Ptr[I], Ptr[I + 1] - Ptr[I]);
    X[I] -= std::inner_product(Row.begin(), Row.end(), &Val[Ptr[I]], 0.0,
                               std::plus<>(),
                               [&](int J, double V) { return V * X[J]; });
  }
}

KERNEL void bitMask(const Matrix &A, const std::vector<bool> &Fixed,
                    std::valarray<double> &X) {
  // CHECK: containers.cpp:[[@LINE+1]]: scheduled
  for (int I = 0; I < A.n; ++I) {
    if (Fixed[I])
      continue;
    const int *End =
        std::lower_bound(A.col + A.ptr[I], A.col + A.ptr[I + 1], I);
    for (const int *J = A.col + A.ptr[I]; J != End; ++J)
      X[I] -= A.val[J - A.col] * X[*J];
  }
}

KERNEL void complexNorms(const Matrix &A, std::complex<double> *X,
                         double &Norm) {
  // CHECK: containers.cpp:[[@LINE+1]]: scheduled
  for (int I = 0; I < A.n; ++I) {
    std::complex<double> Sum = X[I];
    for (int P = A.ptr[I]; P < A.diag[I]; ++P)
      Sum -= A.val[P] * std::conj(X[A.col[P]]);
    X[I] = Sum / std::sqrt(std::complex(A.val[A.diag[I]], 1.0));
    Norm += std::abs(Sum);
  }
}

class Smoother {
public:
  Smoother(const Matrix &A)
      : Size(A.n), Ptr(A.ptr, A.ptr + A.n + 1), Col(A.col, A.col + A.nnz),
        Val(std::make_shared<Vector>(A.val, A.val + A.nnz)) {}
  KERNEL void members(Vector &X);
  KERNEL void lambdas(Vector &X, bool Backward) const;

  int Size;
  std::vector<size_t> Ptr;
  std::vector<unsigned> Col;
  std::shared_ptr<Vector> Val;
  double Omega = 0.1, Largest = 0;
  size_t Visited = 0;
};

void Smoother::members(Vector &X) {
  // CHECK: containers.cpp:[[@LINE+1]]: scheduled
  for (int I = 0; I < Size; ++I) {
    double Sum = 1;
    for (size_t P = Ptr[I]; P < Ptr[I + 1]; ++P) {
      Sum -= (*Val)[P] * X[Col[P]];
      ++Visited;
    }
    X[I] += Omega * Sum;
    Largest = std::max(Largest, std::abs(Sum));
  }
}

void Smoother::lambdas(Vector &X, bool Backward) const {
  const ptrdiff_t N = Size, First = Backward ? N - 1 : 0,
                  End = Backward ? -1 : N, Step = Backward ? -1 : 1;
  auto Relax = [&](ptrdiff_t I) KERNEL {
    double Sum = 1;
    for (size_t P = Ptr[I]; P < Ptr[I + 1]; ++P)
      Sum -= (*Val)[P] * X[Col[P]];
    X[I] += Omega * Sum;
  };
  // CHECK: containers.cpp:[[@LINE+1]]: scheduled
  for (ptrdiff_t I = First; I != End; I += Step)
    Relax(I);
}

int main() {
  Matrix A = grid(All);
  size_t N = A.n;
  double *B = numbers(9 * A.nnz);
  Vector X(B, B + 3 * N);
  Rows Nested(N);
  std::vector<bool> Fixed(N);
  for (size_t I = 0; I < N; ++I) {
    Fixed[I] = I % 7 == 0;
    for (int P = A.ptr[I]; P < A.ptr[I + 1]; ++P)
      Nested[I].emplace_back(A.col[P], A.val[P] / 10);
  }
  RUN(nestedVectors(Nested, X), X.data(), N);
  RUN(reverseIterators(Nested, X), X.data(), 3 * N);
  RUN(checkedAccess(Nested, X), X.data(), N);
  RUN(spans({A.ptr, N + 1}, {A.col, A.col + A.nnz}, {A.val, A.val + A.nnz},
            {X.data(), N}),
      X.data(), N);
  std::valarray<double> Y(B, N);
  RUN(bitMask(A, Fixed, Y), &Y[0], N);
  double Norm = 0;
  RUN(complexNorms(A, reinterpret_cast<std::complex<double> *>(X.data()), Norm),
      &Norm, 1);
  Smoother S(A);
  RUN(S.members(X), X.data(), N);
  printf("%a %zu\n", S.Largest, S.Visited);
  RUN(S.lambdas(X, true), X.data(), N);
}
