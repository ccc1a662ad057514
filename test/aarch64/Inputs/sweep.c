// A Gauss-Seidel sweep, which has to run in parallel on every target.
#include "harness.h"

KERNEL void sweep(Csr a, const double *b, double *x) {
  for (int i = 0; i < a.n; i++) {
    double sum = b[i];
    for (int j = a.rowptr[i]; j < a.rowptr[i + 1]; j++)
      sum -= a.val[j] * x[a.col[j]];
    x[i] += sum / a.val[a.diag[i]];
  }
}

int main(int argc, char **argv) {
  Csr a = matrix_arg(argc, argv);
  double *b = vector(a.n, 1), *x = vector(a.n, 2);
  for (int round = 0; round < 20; round++)
    sweep(a, b, x);
  print_hash("x", x, a.n * sizeof *x);
}
