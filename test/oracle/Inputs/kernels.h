// The loops that the oracle judges. kernels.c is compiled twice: with SpWave as
// `transformed`, and with a hook on each load and store as `instrumented`.

#ifndef SPWAVE_TEST_ORACLE_KERNELS_H
#define SPWAVE_TEST_ORACLE_KERNELS_H

enum { MAX_ROWS = 24, MAX_ENTRIES = 8 * MAX_ROWS };

// Columns lie in [0, n), and positions in [1, MAX_ENTRIES - 1). No kernel needs
// more than that to be free of undefined behaviour.
struct pattern {
  int n, ptr[MAX_ROWS + 1], diag[MAX_ROWS], col[MAX_ENTRIES];
};

// What iterations may share.
struct values {
  double val[MAX_ENTRIES], x[MAX_ROWS], b[MAX_ROWS];
};

// Which entries a valid row has. Rows are sorted and have their diagonal.
enum shape { FULL, LOWER, UPPER };

struct kernel {
  const char *name;
  enum shape shape;
  // `mark` is scratch, and holds -1 on entry.
  int (*run)(int n, const int *ptr, const int *diag, const int *col,
             double *val, double *x, const double *b, int *mark);
};

// Each ends with a null name.
extern const struct kernel transformed[], instrumented[];

void begin_iteration(void);

#endif
