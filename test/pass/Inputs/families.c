// One loop of each family, in a function that is named after it.

double exp(double);

void wavefronts(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] += x[from[i]];
}

void independent(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] += x[i];
}

long reductions(int n, const int *x) {
  long sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i];
  return sum;
}

void privatization(int n, const int *key, int *count) {
  for (int i = 0; i < n; i++)
    count[key[i]]++;
}

void fission(int n, const double *x, double *y) {
  for (int i = 2; i < n; i++)
    y[i] = y[i - 2] / 2 + exp(x[i]);
}

void nests(int n, int m, double *u) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++)
      u[i * m + j] += u[(i - 1) * m + j] * u[i * m + j - 1];
}
