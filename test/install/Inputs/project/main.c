#include <spwave.h>
#include <stdio.h>

enum { Size = 1000 };
extern const int divisor;
void backward(int Count, const int *From, double *X);

__attribute__((noinline)) void forward(int Count, const int *To, double *X) {
  for (int I = 0; I < Count; ++I)
    X[To[I]] = X[To[I]] / 3 + I;
}

int main(void) {
  static int Index[Size];
  static double X[Size];
  for (int I = 0; I < Size; ++I)
    Index[I] = I * I % Size;
  SPWAVE_FIX_IN_SCOPE(Index, Size);
  forward(Size, Index, X);
  backward(Size, Index, X);
  for (int I = 0; I < Size; ++I)
    printf("%a\n", X[I] / divisor);
}
