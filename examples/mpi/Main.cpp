//===- Main.cpp -----------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The command line: builds each rank's rows, solves one system and reports.
// Every rank reads the arguments and reaches the same status. Rank 0 prints.
//
//===----------------------------------------------------------------------===//

#include "Solver.h"

#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <mpi.h>
#include <new>
#include <string>
#include <utility>

using namespace mpicg;

static constexpr int DefaultGridSide = 90;
static constexpr int MaxGridSide = 256;
static constexpr const char *Usage = "usage: mpicg [--grid N]";

static void printHelp() {
  std::printf(R"(%s

Solves a 7-point Poisson problem by conjugate gradients with a block symmetric
Gauss-Seidel preconditioner, to a relative residual of %g in at most %d
iterations. Start it with mpiexec: the ranks share the grid's planes.

  --grid N  use an N x N x N grid, for N from 1 to %d (default %d)
  --help    print this text
)",
              Usage, Tolerance, MaxIterations, MaxGridSide, DefaultGridSide);
}

static int usageError(const World &W, const std::string &Cause) {
  if (W.Rank == 0)
    std::fprintf(stderr, "mpicg: %s\n%s\n", Cause.c_str(), Usage);
  return 2;
}

/// Returns the 64-bit FNV-1a hash of the bytes of every rank's X in turn.
static std::uint64_t checksum(const World &W, const Vector &X) {
  const auto *Bytes = reinterpret_cast<const unsigned char *>(X.data());
  std::uint64_t Hash = 0xcbf29ce484222325;
  for (int Turn = 0; Turn < W.Ranks; ++Turn) {
    if (Turn == W.Rank)
      for (size_t I = 0; I < X.size() * sizeof(double); ++I)
        Hash = (Hash ^ Bytes[I]) * 0x100000001b3;
    MPI_Bcast(&Hash, 1, MPI_UINT64_T, Turn, MPI_COMM_WORLD);
  }
  return Hash;
}

/// Returns the rank's rows of A times (1, 1.125, ..., 1.75, 1, 1.125, ...).
static Vector makeRightHandSide(const World &W, const Slab &A) {
  Vector Exact(A.Rows);
  for (int I = 0; I < A.Rows; ++I)
    Exact[I] = 1 + ((A.FirstRow + I) % 7) / 8.0;
  return product(W, A, std::move(Exact));
}

/// Returns the exit status.
static int solveAndReport(const World &W, int Side) {
  const Slab A = makeSlab(Side, W.Rank, W.Ranks);
  const Vector B = makeRightHandSide(W, A);
  int Nonzeros = A.RowStart.back();
  MPI_Allreduce(MPI_IN_PLACE, &Nonzeros, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);

  const double Start = MPI_Wtime();
  const Solution S = solve(W, A, B);
  const double Seconds = MPI_Wtime() - Start;

  const double Residual = relativeResidual(W, A, S.X, B);
  const std::uint64_t Hash = checksum(W, S.X);
  if (W.Rank == 0) {
    std::printf("ranks %d\n", W.Ranks);
    std::printf("rows %d\nnonzeros %d\n", Side * Side * Side, Nonzeros);
    std::printf("iterations %d\nresidual %.3e\n", S.Iterations, Residual);
    std::printf("checksum %016" PRIx64 "\nseconds %.6f\n", Hash, Seconds);
    std::fflush(stdout);
    if (!S.Converged)
      std::fprintf(stderr, "mpicg: did not converge\n");
  }
  return S.Converged ? 0 : 1;
}

static int run(const World &W, const std::vector<std::string> &Args) {
  for (const std::string &Arg : Args) {
    if (Arg == "--help" || Arg == "-h") {
      if (W.Rank == 0)
        printHelp();
      return 0;
    }
  }

  int Side = DefaultGridSide;
  if (!Args.empty()) {
    if (Args[0] != "--grid")
      return usageError(W, "unknown argument '" + Args[0] + "'");
    const std::string Text = Args.size() > 1 ? Args[1] : "";
    const char *End = Text.data() + Text.size();
    auto [Stop, Error] = std::from_chars(Text.data(), End, Side);
    if (Error != std::errc() || Stop != End || Side < 1 || Side > MaxGridSide)
      return usageError(W, "--grid needs an integer from 1 to " +
                               std::to_string(MaxGridSide) +
                               (Text.empty() ? "" : ", not '" + Text + "'"));
    if (Args.size() > 2)
      return usageError(W, "unexpected argument '" + Args[2] + "'");
  }

  try {
    return solveAndReport(W, Side);
  } catch (const std::bad_alloc &) {
    // The other ranks would wait for this one for ever.
    std::fprintf(stderr, "mpicg: rank %d is out of memory\n", W.Rank);
    MPI_Abort(MPI_COMM_WORLD, 1);
    return 1;
  }
}

int main(int Argc, char **Argv) {
  MPI_Init(&Argc, &Argv);
  World W;
  MPI_Comm_rank(MPI_COMM_WORLD, &W.Rank);
  MPI_Comm_size(MPI_COMM_WORLD, &W.Ranks);
  const int Status = run(W, {Argv + 1, Argv + Argc});
  MPI_Finalize();
  return Status;
}
