//===- Mkl.cpp - MKL's inspector-executor routines ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "benchmarks/sweeps/Contender.h"

#include <stdexcept>

using namespace spwave::bench;

#ifdef SPWAVE_HAVE_MKL

#include <mkl_service.h>
#include <mkl_spblas.h>

static constexpr sparse_operation_t AsItIs = SPARSE_OPERATION_NON_TRANSPOSE;
/// So many that MKL optimizes all it can.
static constexpr int ExpectedCalls = 100'000;

static constexpr matrix_descr General = {SPARSE_MATRIX_TYPE_GENERAL,
                                         SPARSE_FILL_MODE_FULL,
                                         SPARSE_DIAG_NON_UNIT},
                              Symmetric = {SPARSE_MATRIX_TYPE_SYMMETRIC,
                                           SPARSE_FILL_MODE_FULL,
                                           SPARSE_DIAG_NON_UNIT},
                              LowerPart = {SPARSE_MATRIX_TYPE_TRIANGULAR,
                                           SPARSE_FILL_MODE_LOWER,
                                           SPARSE_DIAG_NON_UNIT},
                              UpperPart = {SPARSE_MATRIX_TYPE_TRIANGULAR,
                                           SPARSE_FILL_MODE_UPPER,
                                           SPARSE_DIAG_NON_UNIT};

static void check(sparse_status_t Status) {
  if (Status != SPARSE_STATUS_SUCCESS)
    throw std::runtime_error("MKL returned status " + std::to_string(Status));
}

using Handle = std::unique_ptr<sparse_matrix, decltype(&mkl_sparse_destroy)>;

/// \p Hint announces the routine that will be called. Null if \p M is empty.
static Handle optimize(const Matrix &M, decltype(mkl_sparse_set_sv_hint) Hint,
                       matrix_descr Shape) {
  if (M.Rows == 0)
    return {nullptr, mkl_sparse_destroy};
  // None of the routines used here writes to the arrays.
  auto &Arrays = const_cast<Matrix &>(M);
  sparse_matrix_t New = nullptr;
  check(mkl_sparse_d_create_csr(&New, SPARSE_INDEX_BASE_ZERO, M.Rows, M.Rows,
                                Arrays.RowStart.data(), &Arrays.RowStart[1],
                                Arrays.Column.data(), Arrays.Value.data()));
  Handle Owner(New, mkl_sparse_destroy);
  check(Hint(New, AsItIs, Shape, ExpectedCalls));
  check(mkl_sparse_optimize(New));
  return Owner;
}

namespace {
class Mkl : public Contender {
public:
  explicit Mkl(const Problem &P)
      : A(optimize(P.A, mkl_sparse_set_symgs_hint, Symmetric)),
        Lower(optimize(P.Lower, mkl_sparse_set_sv_hint, LowerPart)),
        Upper(optimize(P.Upper, mkl_sparse_set_sv_hint, UpperPart)),
        Between(P.Lower.Rows) {}

  void step(const double *B, double *X) override {
    if (A)
      return check(mkl_sparse_d_symgs(AsItIs, A.get(), Symmetric, 1, B, X));
    double *Y = Between.data();
    check(mkl_sparse_d_trsv(AsItIs, 1, Lower.get(), LowerPart, B, Y));
    check(mkl_sparse_d_trsv(AsItIs, 1, Upper.get(), UpperPart, Y, X));
  }

  void multiply(const double *X, double *Y) override {
    check(mkl_sparse_d_mv(AsItIs, 1, A.get(), General, X, 0, Y));
  }

  bool isExact() const override { return false; }

  size_t extraBytes() const override {
    int Buffers = 0;
    return mkl_mem_stat(&Buffers) + Between.size() * sizeof(double);
  }

private:
  Handle A, Lower, Upper;
  Vector Between;
};
} // namespace

bool spwave::bench::hasMkl() { return true; }

std::unique_ptr<Contender> spwave::bench::makeMkl(const Problem &P) {
  return std::make_unique<Mkl>(P);
}

#else

bool spwave::bench::hasMkl() { return false; }

std::unique_ptr<Contender> spwave::bench::makeMkl(const Problem &) {
  throw std::runtime_error("built without MKL");
}

#endif
