//===- Main.cpp -----------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The command line: builds a matrix, transposes it there and back, and reports.
//
//===----------------------------------------------------------------------===//

#include "Matrix.h"

#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <new>
#include <random>
#include <string>

using namespace sparse;

static constexpr int DefaultRows = 500'000;
static constexpr int MaxRows = 10'000'000;
static constexpr int EntriesPerColumn = 4;
static constexpr const char *Usage = "usage: transpose [--rows N]";

static void printHelp() {
  std::printf(R"(%s

Compresses random triplets into sparse rows, transposes the matrix, and checks
that a second transposition gives it back.

  --rows N  use N rows and 2 N columns, for N from 1 to %d (default %d)
  --help    print this text
)",
              Usage, MaxRows, DefaultRows);
}

static int usageError(const std::string &Cause) {
  std::fprintf(stderr, "transpose: %s\n%s\n", Cause.c_str(), Usage);
  return 2;
}

static int failure(const char *Cause) {
  std::fflush(stdout);
  std::fprintf(stderr, "transpose: %s\n", Cause);
  return 1;
}

/// Continues the 64-bit FNV-1a hash Hash with the bytes of X.
template <typename Element>
static std::uint64_t extend(std::uint64_t Hash, const std::vector<Element> &X) {
  const auto *Bytes = reinterpret_cast<const unsigned char *>(X.data());
  for (size_t I = 0; I < X.size() * sizeof(Element); ++I)
    Hash = (Hash ^ Bytes[I]) * 0x100000001b3;
  return Hash;
}

static std::uint64_t checksum(const Matrix &A) {
  const std::uint64_t Empty = 0xcbf29ce484222325;
  return extend(extend(extend(Empty, A.RowStart), A.Column), A.Value);
}

/// Returns the values 1, 2, 3, ... column after column, in random rows.
static Triplets makeTriplets(int Rows) {
  Triplets T;
  T.Rows = Rows;
  T.Columns = 2 * Rows;
  std::minstd_rand Random;
  for (int K = 0; K < EntriesPerColumn * T.Columns; ++K) {
    T.Row.push_back(static_cast<int>(Random() % Rows));
    T.Column.push_back(K / EntriesPerColumn);
    T.Value.push_back(K + 1);
  }
  return T;
}

/// Returns whether the second transposition gave the matrix back, as it must
/// when the rows are sorted by column.
static bool transposeAndReport(int Rows) {
  const Matrix A = compress(makeTriplets(Rows));
  const Matrix Transposed = transpose(A);
  std::printf("rows %d\ncolumns %d\n", A.Rows, A.Columns);
  std::printf("nonzeros %d\n", A.RowStart.back());
  std::printf("checksum %016" PRIx64 "\n", checksum(Transposed));
  return transpose(Transposed) == A;
}

int main(int Argc, char **Argv) {
  const std::vector<std::string> Args(Argv + 1, Argv + Argc);
  for (const std::string &Arg : Args) {
    if (Arg == "--help" || Arg == "-h") {
      printHelp();
      return 0;
    }
  }

  int Rows = DefaultRows;
  if (!Args.empty()) {
    if (Args[0] != "--rows")
      return usageError("unknown argument '" + Args[0] + "'");
    const std::string Text = Args.size() > 1 ? Args[1] : "";
    const char *End = Text.data() + Text.size();
    auto [Stop, Error] = std::from_chars(Text.data(), End, Rows);
    if (Error != std::errc() || Stop != End || Rows < 1 || Rows > MaxRows)
      return usageError("--rows needs an integer from 1 to " +
                        std::to_string(MaxRows) +
                        (Text.empty() ? "" : ", not '" + Text + "'"));
    if (Args.size() > 2)
      return usageError("unexpected argument '" + Args[2] + "'");
  }

  try {
    if (!transposeAndReport(Rows))
      return failure("transposing twice changed the matrix");
    return 0;
  } catch (const std::bad_alloc &) {
    return failure("out of memory");
  }
}
