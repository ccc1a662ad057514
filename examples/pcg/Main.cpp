//===- Main.cpp -----------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The command line: obtains a matrix, solves one system with it and reports.
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"
#include "MatrixMarket.h"
#include "Solver.h"

#include <charconv>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <new>

using namespace pcg;

static constexpr int DefaultGridSide = 90;

static void printHelp() {
  std::printf(R"(usage: pcg [FILE.mtx | --grid N]

Solves a symmetric positive definite system by conjugate gradients with a
symmetric Gauss-Seidel preconditioner, to a relative residual of %g in at
most %d iterations.

  FILE.mtx  an uncompressed Matrix Market file of at most %d rows
  --grid N  the 7-point Laplacian on an N x N x N grid, for N from 1 to %d
  --help    print this text

With no argument, solves --grid %d.
)",
              Tolerance, MaxIterations, MaxRows, MaxGridSide, DefaultGridSide);
}

static int usageError(const std::string &Cause) {
  std::fprintf(stderr, "pcg: %s\nusage: pcg [FILE.mtx | --grid N]\n",
               Cause.c_str());
  return 2;
}

static int inputError(std::string Name, long long Line,
                      const std::string &Cause) {
  if (Line > 0)
    Name += ":" + std::to_string(Line);
  std::fflush(stdout);
  std::fprintf(stderr, "pcg: %s: %s\n", Name.c_str(), Cause.c_str());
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

static void solveAndReport(const Matrix &A) {
  std::printf("rows %d\nnonzeros %d\n", A.Rows, A.nonzeros());
  std::fflush(stdout);
  checkSolvable(A);
  Vector B = makeRightHandSide(A);

  auto Start = std::chrono::steady_clock::now();
  Solution S = solve(A, B);
  std::chrono::duration<double> Time = std::chrono::steady_clock::now() - Start;

  std::printf("iterations %d\n", S.Iterations);
  std::printf("residual %.3e\n", relativeResidual(A, S.X, B));
  std::printf("checksum %016" PRIx64 "\n", checksum(S.X));
  std::printf("seconds %.6f\n", Time.count());
  if (!S.Converged)
    throw SolverError("did not converge in " + std::to_string(S.Iterations) +
                      " iterations");
}

int main(int Argc, char **Argv) {
  const std::vector<std::string> Args(Argv + 1, Argv + Argc);
  for (const std::string &Arg : Args) {
    if (Arg == "--help" || Arg == "-h") {
      printHelp();
      return 0;
    }
  }

  const bool UseGrid = Args.empty() || Args[0] == "--grid";
  if (!UseGrid && Args[0].empty())
    return usageError("the file name is empty");
  if (!UseGrid && Args[0].front() == '-')
    return usageError("unknown option " + quote(Args[0]));
  if (size_t Used = UseGrid ? 2 : 1; Args.size() > Used)
    return usageError("unexpected argument " + quote(Args[Used]));

  int Side = DefaultGridSide;
  if (UseGrid && !Args.empty()) {
    const std::string Text = Args.size() > 1 ? Args[1] : "";
    const char *End = Text.data() + Text.size();
    auto [Stop, Error] = std::from_chars(Text.data(), End, Side);
    if (Error != std::errc() || Stop != End || Side < 1 || Side > MaxGridSide)
      return usageError("--grid needs an integer from 1 to " +
                        std::to_string(MaxGridSide) +
                        (Text.empty() ? "" : ", not " + quote(Text)));
  }

  const std::string Name = UseGrid ? "--grid " + std::to_string(Side) : Args[0];
  MatrixFile Input;
  try {
    Input = UseGrid ? MatrixFile{makeGrid(Side), {}} : readMatrixMarket(Name);
    solveAndReport(Input.A);
  } catch (const ReadError &E) {
    return inputError(Name, E.Line, E.what());
  } catch (const SolverError &E) {
    bool HasLine = !UseGrid && E.Position >= 0;
    return inputError(Name, HasLine ? Input.Lines[E.Position] : 0, E.what());
  } catch (const std::bad_alloc &) {
    return inputError(Name, 0, "out of memory");
  }
  return 0;
}
