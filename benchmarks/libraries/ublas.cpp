//===- ublas.cpp - Triangular solves of Boost uBLAS -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver.h"

// uBLAS derives from std::iterator.
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#include <boost/numeric/ublas/matrix_sparse.hpp>
#include <boost/numeric/ublas/triangular.hpp>
#include <boost/numeric/ublas/vector.hpp>

namespace ublas = boost::numeric::ublas;

// The default storage of Boost 1.74 does not compile as C++20.
using Values = std::vector<double>;
template <class Order>
using Matrix =
    ublas::compressed_matrix<double, Order, 0, std::vector<size_t>, Values>;

template <class Order> static void solve(const Problem &P) {
  Csr A = P.matrix(Whole);
  Matrix<Order> M(A.Size, A.Size, A.Val.size());
  // The matrix is symmetric, so its rows also serve as its columns.
  for (int I = 0; I < A.Size; ++I)
    for (int K = A.Ptr[I]; K < A.Ptr[I + 1]; ++K)
      M.push_back(Order::index_M(I, A.Col[K]), Order::index_m(I, A.Col[K]),
                  A.Val[K]);
  ublas::vector<double, Values> X(A.Size);
  P.measure(X.data(), [&] {
    ublas::inplace_solve(M, X, ublas::lower_tag());
    ublas::inplace_solve(M, X, ublas::upper_tag());
  });
}

int main(int Argc, char **Argv) {
  return drive(Argc, Argv,
               {{"csr", solve<ublas::row_major>, 60},
                {"csc", solve<ublas::column_major>, 60}});
}
