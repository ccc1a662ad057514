//===- gmm.cpp - Triangular solves and preconditioners of Gmm++ -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver.h"
#include <gmm/gmm_kernel.h>
#include <gmm/gmm_precond_ildlt.h>
#include <gmm/gmm_precond_ilu.h>

using Rows = gmm::csr_matrix<double>;
using Columns = gmm::csc_matrix<double>;

/// The matrix is symmetric, so its rows also serve as its columns.
template <class Matrix> static Matrix convert(const Csr &A) {
  Matrix M(A.Size, A.Size);
  M.jc.assign(A.Ptr.begin(), A.Ptr.end());
  M.ir.assign(A.Col.begin(), A.Col.end());
  M.pr = A.Val;
  return M;
}

template <class Matrix> static void solve(const Problem &P) {
  auto A = convert<Matrix>(P.matrix(Whole));
  std::vector<double> X(P.size());
  P.measure(X, [&] {
    gmm::lower_tri_solve(A, X, /*is_unit=*/false);
    gmm::upper_tri_solve(A, X, /*is_unit=*/false);
  });
}

template <class Preconditioner> static void precondition(const Problem &P) {
  Preconditioner M(convert<Rows>(P.matrix(Whole)));
  std::vector<double> X(P.size()), B(P.size());
  P.measure(X, [&] {
    B = X;
    gmm::mult(M, B, X);
  });
}

int main(int Argc, char **Argv) {
  return drive(Argc, Argv,
               {{"csr", solve<Rows>, 150},
                {"csc", solve<Columns>, 150},
                {"ilu", precondition<gmm::ilu_precond<Rows>>, 300},
                {"ildlt", precondition<gmm::ildlt_precond<Rows>>, 300}});
}
