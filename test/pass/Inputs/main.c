#include <stdio.h>

void sweep(int n, const int *rowptr, const int *col, double *x);

// Each of the last three rows needs the first.
volatile int rows = 4;
int rowptr[] = {0, 0, 1, 2, 3}, col[] = {0, 0, 0};
double x[] = {4, 3, 2, 1};

int main(void) {
  sweep(rows, rowptr, col, x);
  printf("x = %g %g %g %g\n", x[0], x[1], x[2], x[3]);
}
