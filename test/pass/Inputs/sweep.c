void sweep(int n, const int *rowptr, const int *col, double *x) {
  for (int i = 0; i < n; i++)
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      x[i] -= x[col[j]] / 4;
}
