//===- Main.cpp -----------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Builds each rank's rows, transposes the matrix and reports. Every rank reads
// the arguments and reaches the same status. Rank 0 prints.
//
//===----------------------------------------------------------------------===//

#include "Options.h"

#include <cinttypes>
#include <cstdio>
#include <mpi.h>
#include <new>
#include <optional>
#include <stdexcept>
#include <sys/resource.h>

using namespace mpitranspose;

static Count peakBytes() {
  rusage Resources{};
  getrusage(RUSAGE_SELF, &Resources);
  return Count{Resources.ru_maxrss} * 1024;
}

static void report(const Distribution &D, const Matrix &B, const Traffic &T,
                   double Seconds, int Repeat) {
  auto Sum = [](std::uint64_t X) {
    MPI_Allreduce(MPI_IN_PLACE, &X, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return X;
  };
  auto Max = [](double X) {
    MPI_Allreduce(MPI_IN_PLACE, &X, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return X;
  };
  const std::uint64_t Nonzeros = Sum(B.entries()), Hash = Sum(checksum(D, B));
  const std::uint64_t Bytes = Sum(T.Bytes), Messages = Sum(T.Messages);
  const double Peak = Max(peakBytes());
  const double Exchanging = Max(T.Seconds), Whole = Max(Seconds);
  if (D.Rank != 0)
    return;
  std::printf("ranks %d\nrows %d\ncolumns %d\n", D.Ranks, B.Columns, B.Rows);
  std::printf("nonzeros %" PRIu64 "\n", Nonzeros);
  std::printf("checksum %016" PRIx64 "\n", Hash);
  std::printf("sent_bytes %" PRIu64 "\n", Bytes / Repeat);
  std::printf("messages %" PRIu64 "\n", Messages / Repeat);
  std::printf("peak_bytes %.0f\n", Peak);
  std::printf("exchange_seconds %.6f\n", Exchanging / Repeat);
  std::printf("seconds %.6f\n", Whole / Repeat);
}

static void transposeAndReport(const Distribution &D, const Options &O) {
  const Matrix A = makeRandomMatrix(D, O.Rows, O.Columns, O.RowLength);
  Exchange X(O.Piece);
  std::optional<Matrix> B;
  MPI_Barrier(MPI_COMM_WORLD);
  const double Start = MPI_Wtime();
  for (int Turn = 0; Turn < O.Repeat; ++Turn) {
    B.reset(); // Or the previous result would count towards the peak.
    B = O.Transpose(D, A, X);
  }
  report(D, *B, X.traffic(), MPI_Wtime() - Start, O.Repeat);
}

static int run(int Rank, int Ranks, const std::vector<std::string> &Args) {
  try {
    const Options O = parseOptions(Args);
    if (!O.Help)
      transposeAndReport({Rank, Ranks, O.Block}, O);
    else if (Rank == 0)
      printHelp();
    return 0;
  } catch (const std::invalid_argument &Error) {
    if (Rank == 0)
      std::fprintf(stderr, "mpitranspose: %s\n%s\n", Error.what(), Usage);
    return 2;
  } catch (const std::bad_alloc &) {
    // The other ranks would wait for this one for ever.
    std::fprintf(stderr, "mpitranspose: rank %d is out of memory\n", Rank);
    MPI_Abort(MPI_COMM_WORLD, 1);
    return 1;
  }
}

int main(int Argc, char **Argv) {
  MPI_Init(&Argc, &Argv);
  int Rank, Ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  MPI_Comm_size(MPI_COMM_WORLD, &Ranks);
  const int Status = run(Rank, Ranks, {Argv + 1, Argv + Argc});
  MPI_Finalize();
  return Status;
}
