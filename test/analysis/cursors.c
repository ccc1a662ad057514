// A cursor is tabulated by the inspector. That pays only if the loop has other
// work, which the threads can then share.
//
// RUN: %verify-remarks

struct reader {
  const unsigned char *at, *end;
};

void skip_characters(struct reader *r, int n) {
  // expected-remark@+1 {{uses a variable that the one before it computed}}
  for (int i = 0; i < n && r->at < r->end; i++) {
    r->at++;
    while ((*r->at & 0xc0) == 0x80)
      r->at++;
  }
}

void sum_records(int n, const int *length, const double *x, double *sum) {
  int k = 0;
  // expected-remark@+1 {{loop parallelized}}
  for (int i = 0; i < n; i++) {
    double s = 0;
    for (int end = k + length[i]; k < end; k++)
      s += x[k];
    sum[i] = s;
  }
}
