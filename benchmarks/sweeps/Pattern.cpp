//===- Pattern.cpp - Where a matrix has entries ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "benchmarks/sweeps/Pattern.h"
#include "examples/pcg/MatrixMarket.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <fstream>

using namespace spwave::bench;

static void endRow(Matrix &A) {
  A.RowStart.push_back(static_cast<int>(A.Column.size()));
  A.Diagonal.push_back(A.find(A.Rows, A.Rows));
  ++A.Rows;
}

static std::vector<std::array<int, 3>> stencil(int Points) {
  std::vector<std::array<int, 3>> Steps;
  for (int Z : {-1, 0, 1})
    for (int Y : {-1, 0, 1})
      for (int X : {-1, 0, 1})
        if (Points == 27 || X * X + Y * Y + Z * Z <= 1)
          Steps.push_back({X, Y, Z});
  return Steps;
}

Matrix spwave::bench::gridPattern(int Points, int Side, int Unknowns) {
  int Depth = Points == 5 ? 1 : Side;
  double Entries = std::pow(1.0 * Side * Unknowns, 2) * Depth * Points;
  if ((Points != 5 && Points != 7 && Points != 27) || Side < 1 ||
      Unknowns < 1 || Entries > pcg::MaxEntries)
    throw std::runtime_error("a grid has 5, 7 or 27 points, and from one to a "
                             "billion entries");
  Matrix A;
  A.RowStart = {0};
  A.Column.reserve(static_cast<size_t>(Entries));
  const auto Steps = stencil(Points);
  while (A.Rows < Side * Side * Depth * Unknowns) {
    int Point = A.Rows / Unknowns;
    int X = Point % Side, Y = Point / Side % Side, Z = Point / Side / Side;
    for (auto [DX, DY, DZ] : Steps) {
      if (std::min({X + DX, Y + DY, Z + DZ}) < 0 ||
          std::max(X + DX, Y + DY) >= Side || Z + DZ >= Depth)
        continue;
      int Neighbour = Point + (DZ * Side + DY) * Side + DX;
      for (int Unknown = 0; Unknown < Unknowns; ++Unknown)
        A.Column.push_back(Neighbour * Unknowns + Unknown);
    }
    endRow(A);
  }
  return A;
}

Matrix spwave::bench::readPattern(const std::string &Path) {
  Matrix Given;
  try {
    Given = pcg::readMatrixMarket(Path).A;
  } catch (const pcg::ReadError &Error) {
    if (!Error.Line)
      throw;
    throw std::runtime_error("line " + std::to_string(Error.Line) + ": " +
                             Error.what());
  }
  Matrix A;
  A.RowStart = {0};
  for (int I = 0; I < Given.Rows; ++I) {
    A.Column.insert(A.Column.end(), Given.Column.begin() + Given.RowStart[I],
                    Given.Column.begin() + Given.RowStart[I + 1]);
    if (Given.Diagonal[I] < 0)
      A.Column.insert(
          std::lower_bound(A.Column.begin() + A.RowStart[I], A.Column.end(), I),
          I);
    endRow(A);
  }
  return A;
}

void spwave::bench::savePattern(const Matrix &A, const std::string &Path) {
  std::ofstream Out(Path, std::ios::binary);
  for (const std::vector<int> *Array : {&A.RowStart, &A.Column, &A.Diagonal}) {
    size_t Size = Array->size();
    Out.write(reinterpret_cast<const char *>(&Size), sizeof Size);
    Out.write(reinterpret_cast<const char *>(Array->data()),
              Size * sizeof(int));
  }
  if (!Out.flush())
    throw std::runtime_error("cannot write " + Path);
}

Matrix spwave::bench::loadPattern(const std::string &Name) {
  int Points = 0, Side = 0, Unknowns = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
  if (std::sscanf(Name.c_str(), "grid:%9d:%9d:%9d", &Points, &Side,
                  &Unknowns) == 3)
    return gridPattern(Points, Side, Unknowns);

  Matrix A;
  std::ifstream In(Name, std::ios::binary);
  for (std::vector<int> *Array : {&A.RowStart, &A.Column, &A.Diagonal}) {
    size_t Size = 0;
    In.read(reinterpret_cast<char *>(&Size), sizeof Size);
    Array->resize(Size <= INT32_MAX ? Size : 0);
    if (Array->empty() ||
        !In.read(reinterpret_cast<char *>(Array->data()), Size * sizeof(int)))
      throw std::runtime_error(Name + " is not a grid or a saved pattern");
  }
  A.Rows = static_cast<int>(A.Diagonal.size());
  return A;
}
