//===- Main.cpp -----------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The command line: sets up a problem with a known solution, relaxes it until
// it converges, and reports.
//
//===----------------------------------------------------------------------===//

#include "Relaxation.h"

#include <algorithm>
#include <charconv>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <new>
#include <string>

using namespace stencil;

static constexpr int DefaultGridSide = 400;
static constexpr int MaxGridSide = 4096;
static constexpr int MaxIterations = 50'000;
static constexpr double Tolerance = 1e-10;
static constexpr double Pi = 3.141592653589793;
static constexpr const char *Usage = "usage: stencil [--grid N]";

static void printHelp() {
  std::printf(R"(%s

Solves Poisson's equation on the unit square by successive over-relaxation, to
a relative residual of %g in at most %d iterations.

  --grid N  use N x N inner points, for N from 1 to %d (default %d)
  --help    print this text
)",
              Usage, Tolerance, MaxIterations, MaxGridSide, DefaultGridSide);
}

static int usageError(const std::string &Cause) {
  std::fprintf(stderr, "stencil: %s\n%s\n", Cause.c_str(), Usage);
  return 2;
}

static int failure(const char *Cause) {
  std::fflush(stdout);
  std::fprintf(stderr, "stencil: %s\n", Cause);
  return 1;
}

/// Returns the 64-bit FNV-1a hash of the bytes of U.
static std::uint64_t checksum(const Grid &U) {
  const auto *Bytes = reinterpret_cast<const unsigned char *>(U.data());
  std::uint64_t Hash = 0xcbf29ce484222325;
  for (size_t I = 0; I < U.size() * sizeof(double); ++I)
    Hash = (Hash ^ Bytes[I]) * 0x100000001b3;
  return Hash;
}

/// Returns whether the iteration converged.
static bool solveAndReport(int N) {
  const int Width = N + 2, Points = Width * Width;
  const double Step = 1.0 / (N + 1);

  // Five-point differences are exact for a cubic, so the grid adds no error.
  Grid Exact(Points), F(Points), U(Points);
  for (int I = 0; I < Width; ++I) {
    for (int J = 0; J < Width; ++J) {
      const int P = I * Width + J;
      const double X = J * Step, Y = I * Step;
      Exact[P] = X * X * X + 2 * Y * Y;
      F[P] = Step * Step * (6 * X + 4);
      if (I == 0 || I > N || J == 0 || J > N)
        U[P] = Exact[P];
    }
  }

  const double Omega = 2 / (1 + std::sin(Pi * Step)); // The optimal factor.
  const double Initial = residualNorm(N, F, U);
  double Residual = 1;
  int Iterations = 0;
  for (; Residual > Tolerance && Iterations < MaxIterations; ++Iterations) {
    relax(N, Omega, F, U);
    Residual = residualNorm(N, F, U) / Initial;
  }

  double Error = 0;
  for (int P = 0; P < Points; ++P)
    Error = std::max(Error, std::abs(U[P] - Exact[P]));

  std::printf("unknowns %d\niterations %d\n", N * N, Iterations);
  std::printf("residual %.3e\nerror %.3e\n", Residual, Error);
  std::printf("checksum %016" PRIx64 "\n", checksum(U));
  return Residual <= Tolerance;
}

int main(int Argc, char **Argv) {
  const std::vector<std::string> Args(Argv + 1, Argv + Argc);
  for (const std::string &Arg : Args) {
    if (Arg == "--help" || Arg == "-h") {
      printHelp();
      return 0;
    }
  }

  int Side = DefaultGridSide;
  if (!Args.empty()) {
    if (Args[0] != "--grid")
      return usageError("unknown argument '" + Args[0] + "'");
    const std::string Text = Args.size() > 1 ? Args[1] : "";
    const char *End = Text.data() + Text.size();
    auto [Stop, Error] = std::from_chars(Text.data(), End, Side);
    if (Error != std::errc() || Stop != End || Side < 1 || Side > MaxGridSide)
      return usageError("--grid needs an integer from 1 to " +
                        std::to_string(MaxGridSide) +
                        (Text.empty() ? "" : ", not '" + Text + "'"));
    if (Args.size() > 2)
      return usageError("unexpected argument '" + Args[2] + "'");
  }

  try {
    return solveAndReport(Side) ? 0 : failure("did not converge");
  } catch (const std::bad_alloc &) {
    return failure("out of memory");
  }
}
