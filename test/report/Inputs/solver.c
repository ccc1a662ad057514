void sweep(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++) {
    x[i] += x[from[i]];
  }
  for (int i = 0; i < n; i++)
    x[from[i]] *= 2;
}

void logged(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++) {
    x[i] += x[from[i]];
    log_row(i);
  }
}
