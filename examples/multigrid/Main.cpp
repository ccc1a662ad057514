//===- Main.cpp -----------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The command line: builds the grids, solves one system and reports.
//
//===----------------------------------------------------------------------===//

#include "Solver.h"

#include <charconv>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <new>
#include <string>

using namespace multigrid;

static constexpr int DefaultGridSide = 64;
static constexpr int MaxGridSide = 256;
static constexpr const char *Usage = "usage: multigrid [--grid N]";

static void printHelp() {
  std::printf(R"(%s

Solves a 27-point Poisson problem by conjugate gradients with a multigrid
preconditioner, to a relative residual of %g in at most %d iterations.

  --grid N  use an N x N x N grid, for N from 1 to %d (default %d)
  --help    print this text
)",
              Usage, Tolerance, MaxIterations, MaxGridSide, DefaultGridSide);
}

static int usageError(const std::string &Cause) {
  std::fprintf(stderr, "multigrid: %s\n%s\n", Cause.c_str(), Usage);
  return 2;
}

static int failure(const char *Cause) {
  std::fflush(stdout);
  std::fprintf(stderr, "multigrid: %s\n", Cause);
  return 1;
}

/// Returns the 64-bit FNV-1a hash of the bytes of X.
static std::uint64_t checksum(const Vector &X) {
  const auto *Bytes = reinterpret_cast<const unsigned char *>(X.data());
  std::uint64_t Hash = 0xcbf29ce484222325;
  for (size_t I = 0; I < X.size() * sizeof(double); ++I)
    Hash = (Hash ^ Bytes[I]) * 0x100000001b3;
  return Hash;
}

/// Returns A times (1, 1.125, ..., 1.75, 1, 1.125, ...).
static Vector makeRightHandSide(const Matrix &A) {
  Vector Exact(A.Rows), B(A.Rows);
  for (int I = 0; I < A.Rows; ++I)
    Exact[I] = 1 + (I % 7) / 8.0;
  multiply(A, Exact, B);
  return B;
}

/// Returns whether the iteration converged.
static bool solveAndReport(int Side) {
  Hierarchy Levels = makeHierarchy(Side);
  const Matrix &A = Levels.front().A;
  std::printf("rows %d\nnonzeros %lld\n", A.Rows, A.nonzeros());
  std::fflush(stdout);
  Vector B = makeRightHandSide(A);

  auto Start = std::chrono::steady_clock::now();
  Solution S = solve(Levels, B);
  std::chrono::duration<double> Time = std::chrono::steady_clock::now() - Start;

  std::printf("iterations %d\n", S.Iterations);
  std::printf("residual %.3e\n", relativeResidual(A, S.X, B));
  std::printf("checksum %016" PRIx64 "\n", checksum(S.X));
  std::printf("seconds %.6f\n", Time.count());
  return S.Converged;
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
