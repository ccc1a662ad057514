// Loops that cannot be large, or that are not numerical, compile to the same
// object as without the plugin.
//
// RUN: %clang -O2 -g -c %s -o %t.plain
// RUN: %remarks -O2 -g -Xclang -verify -c %s -o %t.plugin
// RUN: cmp %t.plain %t.plugin

void short_update(double a, const double *x, double *y) {
  for (int i = 0; i < 2000; i++) // expected-remark {{too few iterations}}
    y[i] += a * x[i];
}

void small_block(double (*u)[40]) {
  for (int i = 1; i < 40; i++)   // expected-remark {{too few iterations}}
    for (int j = 1; j < 40; j++) // expected-remark {{too few iterations}}
      u[i][j] += u[i - 1][j] * u[i][j - 1];
}

double table[1000];

void small_array(int n) {
  for (int i = 0; i < n; i++)
    table[i] *= 3;
}

void characters(int n, char *text) {
  for (int i = 0; i < n; i++)
    text[i] ^= ' ';
}

void copy(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = x[2 * i];
}

int search(int n, const double *x) {
  for (int i = 0; i < n; i++)
    if (x[i] < 0)
      return i;
  return -1;
}
