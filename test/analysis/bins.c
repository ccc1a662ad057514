// Histograms and cursors, and loops that only look like them.
//
// RUN: %dependences | FileCheck %s
// RUN: %verify-remarks

// CHECK-LABEL: loop in histogram at
// CHECK-NEXT:    array count: bins, private to each thread
void histogram(int n, const int *key, int *count) {
  // expected-remark@+1 {{with private histograms (inspector: none)}}
  for (int i = 0; i < n; i++)
    count[key[i]]++;
}

// CHECK-LABEL: loop in computed_key at
// CHECK-NEXT:    array count: bins, private to each thread
void computed_key(int n, const double *x, long *count) {
  // expected-remark@+1 {{with private histograms (inspector: none)}}
  for (int i = 0; i < n; i++)
    count[(int)(x[i] * 10)]++;
}

// CHECK-LABEL: loop in masks at
// CHECK-NEXT:    array mask: bins, private to each thread
void masks(int n, const int *key, const unsigned *bit, unsigned *mask) {
  // expected-remark@+1 {{with private histograms (inspector: none)}}
  for (int i = 0; i < n; i++)
    mask[key[i]] |= bit[i];
}

// The order of these updates matters, and so does that of the next.
// CHECK-LABEL: loop in real_weights at
// CHECK-NEXT:    array sum: traced
void real_weights(int n, const int *key, const double *w, double *sum) {
  // expected-remark@+1 {{as wavefronts (inspector: traced)}}
  for (int i = 0; i < n; i++)
    sum[key[i]] += w[i];
}

// CHECK-LABEL: loop in mixed_operations at
// CHECK-NEXT:    array count: traced
void mixed_operations(int n, const int *key, const int *other, int *count) {
  // expected-remark@+1 {{as wavefronts (inspector: traced)}}
  for (int i = 0; i < n; i++) {
    count[key[i]] += 3;
    count[other[i]] ^= 1;
  }
}

// CHECK-LABEL: loop in bucket at
// CHECK-NEXT:    array next: bins, private to each thread
// CHECK-NEXT:    array out: filled through cursors
void bucket(int n, const int *key, int *next, int *out) {
  // expected-remark@+1 {{with private cursors (inspector: none)}}
  for (int i = 0; i < n; i++)
    out[next[key[i]]++] = i;
}

// CHECK-LABEL: loop in transpose at
// CHECK-NEXT:    array next: bins, private to each thread
// CHECK-NEXT:    array row: filled through cursors
// CHECK-NEXT:    array out: filled through cursors
void transpose(int n, const int *rowptr, const int *col, const double *val,
               int *next, int *row, double *out) {
  // expected-remark@+1 {{with private cursors (inspector: none)}}
  for (int i = 0; i < n; i++)
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++) {
      int at = next[col[j]]++;
      row[at] = i;
      out[at] = val[j];
    }
}

// What is filled through cursors may not be read.
// CHECK-LABEL: loop in reads_back at
// CHECK-NEXT:    serial: an address depends on values
void reads_back(int n, const int *key, int *next, int *out) {
  // expected-remark@+1 {{loop stays serial}}
  for (int i = 0; i < n; i++) {
    int at = next[key[i]]++;
    out[at] = out[at - 1] + i;
  }
}
