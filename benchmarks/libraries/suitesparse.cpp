//===- suitesparse.cpp - Triangular solves of CXSparse and LDL ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver.h"
#include <suitesparse/cs.h>
extern "C" {
#include <suitesparse/ldl.h>
}

/// The transpose of \p A in compressed columns. It shares the arrays.
static cs_di transposed(Csr &A) {
  return {A.Ptr.back(), A.Size,       A.Size,   A.Ptr.data(),
          A.Col.data(), A.Val.data(), /*nz=*/-1};
}

using Solver = int(const cs_di *, double *);

template <Solver WithL, Solver WithU> static void solve(const Problem &P) {
  Csr ColumnsOfL = P.matrix(Upper), ColumnsOfU = P.matrix(Lower);
  cs_di L = transposed(ColumnsOfL), U = transposed(ColumnsOfU);
  std::vector<double> X(P.size());
  P.measure(X, [&] {
    WithL(&L, X.data());
    WithU(&U, X.data());
  });
}

static void solveLdl(const Problem &P) {
  Csr L = P.matrix(Above);
  std::vector<double> X(P.size());
  P.measure(X, [&] {
    ldl_lsolve(L.Size, X.data(), L.Ptr.data(), L.Col.data(), L.Val.data());
    ldl_ltsolve(L.Size, X.data(), L.Ptr.data(), L.Col.data(), L.Val.data());
  });
}

int main(int Argc, char **Argv) {
  return drive(Argc, Argv,
               {{"solve", solve<cs_di_lsolve, cs_di_usolve>, 400},
                {"tsolve", solve<cs_di_ltsolve, cs_di_utsolve>, 400},
                {"ldl", solveLdl, 400}});
}
