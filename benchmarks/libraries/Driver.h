//===- Driver.h - What the library drivers share --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A driver runs as `DRIVER CASE [WIDTH [SWEEPS]]`. It hands a library the
/// 27-point stencil on a WIDTH^3 grid and calls one of its solvers SWEEPS
/// times. It prints a checksum on stdout, and `seconds T` on stderr.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_LIBRARIES_DRIVER_H
#define SPWAVE_BENCHMARKS_LIBRARIES_DRIVER_H

#include <bit>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

/// Compressed rows with sorted columns.
struct Csr {
  int Size;
  std::vector<int> Ptr, Col;
  std::vector<double> Val;
};

enum Part : uint8_t {
  Below = 1,
  Diagonal = 2,
  Above = 4,
  Lower = Below | Diagonal,
  Upper = Diagonal | Above,
  Whole = Lower | Upper,
};

struct Problem {
  int Width = 47, Sweeps = 0;

  int size() const { return Width * Width * Width; }

  /// Part of a symmetric, diagonally dominant matrix with a unit diagonal.
  Csr matrix(Part Wanted) const {
    Csr A = {size(), {0}, {}, {}};
    for (int Row = 0; Row < size(); ++Row) {
      for (int Point = 0; Point < 27; ++Point) {
        int Col = neighbour(Row, Point);
        Part Own = Col < Row ? Below : Col == Row ? Diagonal : Above;
        if (Col < 0 || !(Wanted & Own))
          continue;
        A.Col.push_back(Col);
        A.Val.push_back(Col == Row ? 1 : -1.0 / (27 + (Row + Col) % 5));
      }
      A.Ptr.push_back(static_cast<int>(A.Col.size()));
    }
    return A;
  }

  /// Times \p Sweep, which overwrites \p X, and prints the results. The
  /// checksum covers every solution, not only the last.
  void measure(std::span<double> X, auto Sweep) const {
    using Clock = std::chrono::steady_clock;
    std::chrono::duration<double> Spent{};
    uint64_t Checksum = 0;
    for (int Done = 0; Done < Sweeps; ++Done) {
      for (size_t I = 0; I < X.size(); ++I)
        X[I] = static_cast<double>(1 + (I + Done) % 7);
      Clock::time_point Start = Clock::now();
      Sweep();
      Spent += Clock::now() - Start;
      for (double Value : X)
        Checksum = std::rotl(Checksum, 5) + std::bit_cast<uint64_t>(Value);
    }
    std::printf("checksum %016llx\n",
                static_cast<unsigned long long>(Checksum));
    std::fprintf(stderr, "seconds %.6f\n", Spent.count());
  }

private:
  /// The row at one of the 27 points around \p Row, or -1 outside the grid.
  int neighbour(int Row, int Point) const {
    int Result = 0;
    for (int Stride = 1; Stride < size(); Stride *= Width, Point /= 3) {
      int Coordinate = Row / Stride % Width + Point % 3 - 1;
      if (Coordinate < 0 || Coordinate >= Width)
        return -1;
      Result += Coordinate * Stride;
    }
    return Result;
  }
};

struct Case {
  const char *Name;
  void (*Run)(const Problem &);
  int DefaultSweeps;
};

/// Reads a whole number from \p Least to \p Most into \p Value.
inline bool parse(std::string_view Text, int Least, int Most, int &Value) {
  const char *Begin = Text.data(), *End = Begin + Text.size();
  auto [Stop, Error] = std::from_chars(Begin, End, Value);
  return Error == std::errc() && Stop == End && Value >= Least && Value <= Most;
}

/// The body of a driver's main. With no arguments, lists \p Cases.
inline int drive(int Argc, char **Argv, std::initializer_list<Case> Cases) {
  for (const Case &C : Cases) {
    Problem P = {.Sweeps = C.DefaultSweeps};
    if (Argc == 1) {
      std::puts(C.Name);
    } else if (std::string_view(C.Name) == Argv[1] && Argc <= 4 &&
               (Argc < 3 || parse(Argv[2], 2, 400, P.Width)) &&
               (Argc < 4 || parse(Argv[3], 1, 1000000, P.Sweeps))) {
      C.Run(P);
      return 0;
    }
  }
  if (Argc == 1)
    return 0;
  std::fprintf(stderr, "usage: %s [CASE [WIDTH (2 to 400) [SWEEPS]]]\n",
               Argv[0]);
  return 2;
}

#endif // SPWAVE_BENCHMARKS_LIBRARIES_DRIVER_H
