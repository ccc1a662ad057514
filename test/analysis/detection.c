// Which loops are candidates, and which level of a nest is chosen. A loop with
// no expectation here must get no remark.
//
// RUN: %verify-remarks

void time_loop(int steps, int n, const int *rowptr, const int *col, double *x) {
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++) // expected-remark {{loop parallelized}}
      for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
        x[col[j]] -= x[i];
}

void right_hand_sides(int count, int n, const int *rowptr, const int *col,
                      double **xs) {
  for (int r = 0; r < count; r++) {
    double *x = xs[r];
    for (int i = 0; i < n; i++) // expected-remark {{loop parallelized}}
      for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
        x[i] -= x[col[j]];
  }
}

void two_sweeps(int steps, int n, const int *rowptr, const int *col,
                double *x) {
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++) // expected-remark {{loop parallelized}}
      for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
        x[i] -= x[col[j]];
    for (int i = n - 1; i >= 0; i--) // expected-remark {{loop parallelized}}
      for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
        x[i] -= x[col[j]];
  }
}

// No row structure is needed.
void edges(int m, const int *from, const int *to, double *x) {
  for (int e = 0; e < m; e++) // expected-remark {{loop parallelized}}
    x[to[e]] += x[from[e]];
}

__attribute__((noinline)) static double dot(int begin, int end, const int *col,
                                            const double *x) {
  double sum = 0;
  for (int j = begin; j < end; j++)
    sum += x[col[j]];
  return sum;
}

void row_in_helper(int n, const int *rowptr, const int *col, double *x) {
  for (int i = 0; i < n; i++) // expected-remark {{loop parallelized}}
    x[i] -= dot(rowptr[i], rowptr[i + 1], col, x);
}

void progress(int);

// The loop over one row does not stand in for a sweep that is refused.
void row_of_refused(int n, const int *rowptr, const int *col, double *x) {
  for (int i = 0; i < n; i++) { // expected-remark {{loop stays serial}}
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      x[col[j]] -= x[i];
    progress(i);
  }
}

void affine(int n, double (*u)[100]) {
  for (int i = 1; i < n; i++) // expected-remark {{tiles (inspector: none}}
    for (int j = 1; j < 100; j++)
      u[i][j] += u[i - 1][j] + u[i][j - 1];
}

// The loaded offset is the same in every iteration, so the loop is not sparse.
void invariant_index(int n, const int *offset, double *x) {
  for (int i = 0; i < n; i++) // expected-remark {{(inspector: none)}}
    x[i] += x[i + *offset];
}

double writes_nothing(int n, const int *from, const double *x) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[from[i]];
  return sum;
}

struct node {
  struct node *next;
  double value;
};

void list(struct node *node) {
  for (; node; node = node->next)
    node->value *= 2;
}
