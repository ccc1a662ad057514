#include "kernels.h"

#include <math.h>

#ifdef INSTRUMENTED
#define TABLE instrumented
#else
#define TABLE transformed
#define begin_iteration()
#endif

#pragma clang diagnostic ignored "-Wunused-parameter"
#define KERNEL(Name)                                                           \
  static int Name(int n, const int *ptr, const int *diag, const int *col,      \
                  double *val, double *x, const double *b, int *mark)

KERNEL(gauss_seidel) {
  for (int i = 0; i < n; i++) {
    begin_iteration();
    double s = b[i];
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      s -= val[j] * x[col[j]];
    x[i] += s / val[diag[i]];
  }
  return 0;
}

KERNEL(gauss_seidel_backward) {
  for (int i = n - 1; i >= 0; i--) {
    begin_iteration();
    double s = b[i];
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      if (col[j] != i)
        s -= val[j] * x[col[j]];
    x[i] = s / val[diag[i]];
  }
  return 0;
}

KERNEL(csr_lower_solve) {
  for (int i = 0; i < n; i++) {
    begin_iteration();
    double s = b[i];
    for (int j = ptr[i]; j < ptr[i + 1] - 1; j++)
      s -= val[j] * x[col[j]];
    x[i] = s / val[ptr[i + 1] - 1];
  }
  return 0;
}

KERNEL(csr_upper_solve) {
  for (int i = n - 1; i >= 0; i--) {
    begin_iteration();
    x[i] = b[i];
    for (int j = diag[i] + 1; j < ptr[i + 1]; j++)
      x[i] -= val[j] * x[col[j]];
    x[i] /= val[diag[i]];
  }
  return 0;
}

KERNEL(csc_solve) {
  for (int i = 0; i < n; i++) {
    begin_iteration();
    x[i] /= val[ptr[i]];
    for (int j = ptr[i] + 1; j < ptr[i + 1]; j++)
      x[col[j]] -= val[j] * x[i];
  }
  return 0;
}

KERNEL(ilu0_merge) {
  for (int i = 0; i < n; i++) {
    begin_iteration();
    for (int k = ptr[i]; k < diag[i]; k++) {
      int c = col[k];
      double factor = val[k] /= val[diag[c]];
      int p = k + 1, q = diag[c] + 1;
      while (p < ptr[i + 1] && q < ptr[c + 1]) {
        if (col[p] < col[q])
          p++;
        else if (col[p] > col[q])
          q++;
        else
          val[p++] -= factor * val[q++];
      }
    }
  }
  return 0;
}

KERNEL(ilu0_marker) {
  for (int i = 0; i < n; i++) {
    begin_iteration();
    for (int k = ptr[i]; k < ptr[i + 1]; k++)
      mark[col[k]] = k;
    for (int k = ptr[i]; k < diag[i]; k++) {
      int c = col[k];
      double factor = val[k] /= val[diag[c]];
      for (int q = diag[c] + 1; q < ptr[c + 1]; q++) {
        int at = mark[col[q]];
        if (at != -1)
          val[at] -= factor * val[q];
      }
    }
    for (int k = ptr[i]; k < ptr[i + 1]; k++)
      mark[col[k]] = -1;
    if (val[diag[i]] == 0)
      return i + 1;
  }
  return 0;
}

KERNEL(ic0_rows) {
  for (int i = 0; i < n; i++) {
    begin_iteration();
    for (int k = ptr[i]; k < ptr[i + 1]; k++) {
      int c = col[k], p = ptr[i], q = ptr[c];
      double s = val[k];
      while (p < k && q < ptr[c + 1] - 1) {
        if (col[p] < col[q])
          p++;
        else if (col[p] > col[q])
          q++;
        else
          s -= val[p++] * val[q++];
      }
      val[k] = c < i ? s / val[ptr[c + 1] - 1] : sqrt(s);
    }
  }
  return 0;
}

KERNEL(ic0_columns) {
  for (int i = 0; i < n; i++) {
    begin_iteration();
    val[ptr[i]] = sqrt(val[ptr[i]]);
    for (int m = ptr[i] + 1; m < ptr[i + 1]; m++)
      val[m] /= val[ptr[i]];
    for (int m = ptr[i] + 1; m < ptr[i + 1]; m++)
      for (int k = ptr[col[m]]; k < ptr[col[m] + 1]; k++)
        for (int l = m; l < ptr[i + 1]; l++)
          if (col[l] == col[k])
            val[k] -= val[m] * val[l];
  }
  return 0;
}

#define ENTRY(Name, Shape) {#Name, Shape, Name}
const struct kernel TABLE[] = {
    ENTRY(gauss_seidel, FULL),     ENTRY(gauss_seidel_backward, FULL),
    ENTRY(csr_lower_solve, LOWER), ENTRY(csr_upper_solve, FULL),
    ENTRY(csc_solve, UPPER),       ENTRY(ilu0_merge, FULL),
    ENTRY(ilu0_marker, FULL),      ENTRY(ic0_rows, LOWER),
    ENTRY(ic0_columns, UPPER),     {0, FULL, 0},
};
