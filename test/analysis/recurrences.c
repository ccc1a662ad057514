// Reductions, and recurrences that are split off a loop.
//
// RUN: %dependences | FileCheck %s
// RUN: %verify-remarks

double exp(double);

long integer_sum(int n, const int *x) {
  long sum = 0;
  // expected-remark@+1 {{as a reduction (inspector: none)}}
  for (int i = 0; i < n; i++)
    sum += x[i];
  return sum;
}

double maximum(int n, const double *x) {
  double most = 0;
  // expected-remark@+1 {{as a reduction (inspector: none)}}
  for (int i = 0; i < n; i++)
    if (x[i] > most)
      most = x[i];
  return most;
}

// CHECK-LABEL: loop in cheap_terms at
// CHECK-NEXT:    serial: most of its work is
double cheap_terms(int n, const double *x) {
  double sum = 0;
  // expected-remark@+1 {{most of its work is}}
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i];
  return sum;
}

double costly_terms(int n, const double *x) {
  double sum = 0;
  // expected-remark@+1 {{as a reduction (inspector: none)}}
  for (int i = 0; i < n; i++)
    sum += exp(x[i]);
  return sum;
}

// CHECK-LABEL: loop in filter at
// CHECK-NEXT:    array y: left to the serial tail
void filter(int n, const double *x, double *y) {
  // expected-remark@+1 {{by splitting off its recurrence (inspector: none)}}
  for (int i = 2; i < n; i++)
    y[i] = y[i - 2] / 2 + exp(x[i]);
}

// CHECK-LABEL: loop in scatter at
// CHECK-NEXT:    array x: direct
// CHECK:         array w: left to the serial tail
void scatter(int n, const int *slot, const double *y, double *x, double *w) {
  // expected-remark@+1 {{by splitting off its recurrence (inspector: none)}}
  for (int i = 0; i < n; i++) {
    x[i] = exp(y[i]) * exp(-y[i] / 3);
    w[slot[i]] = x[i];
  }
}

// The call is part of the recurrence, so nothing is left for the threads.
// CHECK-LABEL: loop in costly_recurrence at
// CHECK-NEXT:    serial:
void costly_recurrence(int n, double *x) {
  // expected-remark@+1 {{loop stays serial}}
  for (int i = 2; i < n; i++)
    x[i] = exp(-x[i - 2]);
}
