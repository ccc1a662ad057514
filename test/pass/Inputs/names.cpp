//===- names.cpp - Loops in functions with several kinds of name ----------===//

#define SCATTER                                                                \
  for (int I = 0; I < N; ++I)                                                  \
  (X[To[I]] = X[To[I]] / 2 + I)

extern "C" void plain(int N, const int *To, double *X) { SCATTER; }

namespace solver {
template <typename T> [[gnu::noinline]] void relax(int N, const int *To, T *X) {
  SCATTER;
}
template void relax(int, const int *, double *);
} // namespace solver

static void helper(int N, const int *To, double *X) { SCATTER; }
extern "C" void host(int N, const int *To, double *X) { helper(N, To, X); }
