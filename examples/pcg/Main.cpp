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

static constexpr const char *Usage =
    "usage: pcg [FILE.mtx | --grid N] [--preconditioner sgs|ilu0]";

namespace {
struct Options {
  /// The Matrix Market file, or empty for a generated grid.
  std::string File;
  int Side = DefaultGridSide;
  Preconditioner Kind = Preconditioner::SGS;
};

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};
} // namespace

static void printHelp() {
  std::printf(R"(%s

Solves a symmetric positive definite system by preconditioned conjugate
gradients, to a relative residual of %g in at most %d iterations.

  FILE.mtx  an uncompressed Matrix Market file of at most %d rows
  --grid N  the 7-point Laplacian on an N x N x N grid, for N from 1 to %d
  --preconditioner sgs|ilu0
            symmetric Gauss-Seidel (the default), or incomplete LU without fill
  --help    print this text

With no matrix given, solves --grid %d.
)",
              Usage, Tolerance, MaxIterations, MaxRows, MaxGridSide,
              DefaultGridSide);
}

static UsageError badValue(const std::string &Need, const std::string &Text) {
  return UsageError(Text.empty() ? Need : Need + ", not " + quote(Text));
}

static int parseSide(const std::string &Text) {
  int Side = 0;
  const char *End = Text.data() + Text.size();
  auto [Stop, Error] = std::from_chars(Text.data(), End, Side);
  if (Error != std::errc() || Stop != End || Side < 1 || Side > MaxGridSide)
    throw badValue("--grid needs an integer from 1 to " +
                       std::to_string(MaxGridSide),
                   Text);
  return Side;
}

static Preconditioner parsePreconditioner(const std::string &Text) {
  if (Text == "sgs")
    return Preconditioner::SGS;
  if (Text == "ilu0")
    return Preconditioner::ILU0;
  throw badValue("--preconditioner needs sgs or ilu0", Text);
}

static Options parseOptions(const std::vector<std::string> &Args) {
  Options Opts;
  bool HasMatrix = false;
  for (size_t I = 0; I < Args.size(); ++I) {
    const std::string &Arg = Args[I];
    auto TakeValue = [&] { return ++I < Args.size() ? Args[I] : ""; };
    if (Arg == "--preconditioner") {
      Opts.Kind = parsePreconditioner(TakeValue());
      continue;
    }
    if (Arg != "--grid" && !Arg.empty() && Arg.front() == '-')
      throw UsageError("unknown option " + quote(Arg));
    if (HasMatrix)
      throw UsageError("unexpected argument " + quote(Arg));
    if (Arg.empty())
      throw UsageError("the file name is empty");
    HasMatrix = true;
    if (Arg == "--grid")
      Opts.Side = parseSide(TakeValue());
    else
      Opts.File = Arg;
  }
  return Opts;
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

static void solveAndReport(const Matrix &A, Preconditioner Kind) {
  std::printf("rows %d\nnonzeros %d\n", A.Rows, A.nonzeros());
  std::fflush(stdout);
  checkSolvable(A);
  Vector B = makeRightHandSide(A);

  auto Start = std::chrono::steady_clock::now();
  Solution S = solve(A, B, Kind);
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

  Options Opts;
  try {
    Opts = parseOptions(Args);
  } catch (const UsageError &E) {
    std::fprintf(stderr, "pcg: %s\n%s\n", E.what(), Usage);
    return 2;
  }

  const bool UseGrid = Opts.File.empty();
  const std::string Name =
      UseGrid ? "--grid " + std::to_string(Opts.Side) : Opts.File;
  MatrixFile Input;
  try {
    Input =
        UseGrid ? MatrixFile{makeGrid(Opts.Side), {}} : readMatrixMarket(Name);
    solveAndReport(Input.A, Opts.Kind);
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
