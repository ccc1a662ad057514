extern "C" void backward(int Count, const int *From, double *X) {
  for (int I = Count - 1; I >= 0; --I)
    X[I] += X[From[I]] / 7;
}
