//===- MatrixMarket.cpp ---------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Parses the header and the entries, then assembles them into rows. Memory for
// entries grows with those present, never with the count that is declared.
//
//===----------------------------------------------------------------------===//

#include "MatrixMarket.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <iomanip>
#include <numeric>
#include <sstream>
#include <tuple>

using namespace pcg;
using std::to_string;

namespace {

enum class Format { Coordinate, Array };
enum class Field { Real, Integer, Pattern };
enum class Symmetry { General, Symmetric, Skew };

struct Header {
  Format Layout;
  Field Type;
  Symmetry Kind;
  int Rows;
  long long Entries;
};

struct Entry {
  int Row, Col;
  double Value;
  long long Line;
  /// Implied by symmetry: the file holds (Col, Row).
  bool Mirrored;
};

} // namespace

static std::string lowercase(std::string_view Text) {
  std::string Out(Text);
  for (char &C : Out)
    C = static_cast<char>(std::tolower(static_cast<unsigned char>(C)));
  return Out;
}

static std::string nameEntry(int Row, int Col) {
  return "(" + to_string(Row + 1) + ", " + to_string(Col + 1) + ")";
}

/// Whether at most a comment is left on the line.
static bool atLineEnd(const LineReader &In) {
  return In.rest().empty() || In.rest().front() == '%';
}

static bool nextDataLine(LineReader &In) {
  while (In.nextLine())
    if (!atLineEnd(In))
      return true;
  return false;
}

static std::string_view expectField(LineReader &In, const std::string &What) {
  if (atLineEnd(In))
    In.fail("missing " + What);
  return In.nextField();
}

static void expectLineEnd(LineReader &In) {
  if (!atLineEnd(In))
    In.fail("unexpected " + quote(In.nextField()) + " at the end of the line");
}

/// Reads one of the names in \p Meanings.
template <typename Enum>
static Enum
readKeyword(LineReader &In, const std::string &What,
            const std::vector<std::pair<std::string, Enum>> &Meanings) {
  std::string Word = lowercase(expectField(In, What)), Known;
  for (const auto &[Name, Meaning] : Meanings) {
    if (Word == Name)
      return Meaning;
    Known += (Known.empty() ? "" : ", ") + Name;
  }
  In.fail("unsupported " + What + " " + quote(Word) + " (supported: " + Known +
          ")");
}

/// from_chars takes neither a leading plus nor a Fortran exponent.
static std::string respell(std::string_view Number) {
  std::string Plain = lowercase(Number);
  if (Plain.size() > 1 && Plain[0] == '+' && Plain[1] != '-')
    Plain.erase(0, 1);
  std::replace(Plain.begin(), Plain.end(), 'd', 'e');
  // Fortran leaves out the letter before an exponent of three digits.
  if (size_t Sign = Plain.find_last_of("+-");
      Sign != std::string::npos && Sign + 4 == Plain.size() &&
      Plain.find('.') < Sign && Plain[Sign - 1] != 'e')
    Plain.insert(Sign, "e");
  return Plain;
}

/// NumPy writes integers as it does other numbers, such as 1.0e+00.
static double readNumber(LineReader &In, const std::string &What, Field Type) {
  std::string_view Text = expectField(In, What);
  std::string Plain = respell(Text);
  double Number = 0;
  const char *End = Plain.data() + Plain.size();
  auto [Stop, Error] = std::from_chars(Plain.data(), End, Number);
  // Unlike from_chars, this tells an underflow from an overflow.
  if (Error == std::errc::result_out_of_range)
    Number = std::strtod(Plain.c_str(), nullptr);
  bool IsInteger = Type == Field::Integer;
  if (Stop != End || (IsInteger && Number != std::trunc(Number)))
    In.fail(What + " " + quote(Text) + " is not " +
            (IsInteger ? "an integer" : "a number like -1.5e3"));
  if (!std::isfinite(Number))
    In.fail(What + " " + quote(Text) +
            (Error == std::errc() ? " is not finite" : " is out of range"));
  return Number;
}

static int readInRange(LineReader &In, const std::string &What, int Min,
                       int Max) {
  double Number = readNumber(In, What, Field::Integer);
  if (Number < Min || Number > Max) {
    std::ostringstream Cause;
    Cause << What << ' ' << std::setprecision(15) << Number
          << " is outside the range " << Min << " to " << Max;
    In.fail(Cause.str());
  }
  return static_cast<int>(Number);
}

static void findBanner(LineReader &In) {
  while (In.nextLine()) {
    std::string_view Text = In.nextField();
    std::string Word = lowercase(Text);
    // A banner written through printf may have lost one percent sign.
    if (Word == "%%matrixmarket" || Word == "%matrixmarket")
      return;
    bool IsComment = Word[0] == '%' && Word.find("%%matrixmarket") != 0;
    if (!Word.empty() && !IsComment)
      In.fail("expected the %%MatrixMarket banner of an uncompressed Matrix "
              "Market file, found " +
              quote(Text));
  }
  In.fail("the file ends before the %%MatrixMarket banner");
}

static Header readHeader(LineReader &In) {
  findBanner(In);
  Header H;
  readKeyword<bool>(In, "object", {{"matrix", true}});
  H.Layout = readKeyword<Format>(
      In, "format",
      {{"coordinate", Format::Coordinate}, {"array", Format::Array}});
  H.Type = readKeyword<Field>(In, "field",
                              {{"real", Field::Real},
                               {"double", Field::Real},
                               {"integer", Field::Integer},
                               {"unsigned-integer", Field::Integer},
                               {"pattern", Field::Pattern}});
  H.Kind = readKeyword<Symmetry>(In, "symmetry",
                                 {{"general", Symmetry::General},
                                  {"symmetric", Symmetry::Symmetric},
                                  {"hermitian", Symmetry::Symmetric},
                                  {"skew-symmetric", Symmetry::Skew}});
  expectLineEnd(In);
  if (H.Type == Field::Pattern &&
      (H.Layout == Format::Array || H.Kind == Symmetry::Skew))
    In.fail("a pattern cannot be an array or skew-symmetric");

  if (!nextDataLine(In))
    In.fail("the file ends before the size line");
  H.Rows = readInRange(In, "row count", 1, MaxRows);
  int Cols = readInRange(In, "column count", 1, MaxRows);
  if (Cols != H.Rows)
    In.fail("the matrix is " + to_string(H.Rows) + " x " + to_string(Cols) +
            ", not square");

  long long N = H.Rows;
  if (H.Layout == Format::Coordinate)
    H.Entries = readInRange(In, "entry count", 0, MaxEntries);
  else if (H.Kind == Symmetry::General)
    H.Entries = N * N;
  else
    H.Entries = N * (H.Kind == Symmetry::Skew ? N - 1 : N + 1) / 2;
  if (H.Entries > MaxEntries)
    In.fail("the array has more than " + to_string(MaxEntries) + " entries");
  expectLineEnd(In);
  return H;
}

static std::vector<Entry> readEntries(LineReader &In, const Header &H) {
  const bool General = H.Kind == Symmetry::General;
  const bool Skew = H.Kind == Symmetry::Skew;
  std::vector<Entry> Entries;
  // An array runs down each column, or down its part of the lower triangle.
  int Row = Skew ? 0 : -1, Col = 0;
  for (long long Count = 0; Count < H.Entries; ++Count) {
    if (!nextDataLine(In))
      In.fail("the file ends after " + to_string(Count) + " of " +
              to_string(H.Entries) + " entries");
    if (H.Layout == Format::Coordinate) {
      Row = readInRange(In, "row index", 1, H.Rows) - 1;
      Col = readInRange(In, "column index", 1, H.Rows) - 1;
    } else if (++Row == H.Rows) {
      ++Col;
      Row = General ? 0 : Col + (Skew ? 1 : 0);
    }
    double Value =
        H.Type == Field::Pattern ? 1 : readNumber(In, "value", H.Type);
    expectLineEnd(In);
    if (Skew && Row == Col && Value != 0)
      In.fail("a skew-symmetric matrix must have a zero diagonal");

    Entries.push_back({Row, Col, Value, In.line(), false});
    if (!General && Row != Col)
      Entries.push_back({Col, Row, Skew ? -Value : Value, In.line(), true});
  }
  if (nextDataLine(In))
    In.fail("unexpected " + quote(In.nextField()) + " after the " +
            to_string(H.Entries) + " declared entries");
  return Entries;
}

static MatrixFile assemble(int Rows, std::vector<Entry> Entries) {
  std::sort(Entries.begin(), Entries.end(), [](const Entry &L, const Entry &R) {
    return std::tie(L.Row, L.Col, L.Line) < std::tie(R.Row, R.Col, R.Line);
  });

  MatrixFile File;
  Matrix &A = File.A;
  A.Rows = Rows;
  A.RowStart.assign(Rows + 1, 0);
  const Entry *First = nullptr;
  for (const Entry &E : Entries) {
    if (!First || First->Row != E.Row || First->Col != E.Col) {
      First = &E;
      ++A.RowStart[E.Row + 1];
      A.Column.push_back(E.Col);
      A.Value.push_back(E.Value);
      File.Lines.push_back(E.Line);
      continue;
    }
    std::string Name =
        E.Mirrored ? nameEntry(E.Col, E.Row) : nameEntry(E.Row, E.Col);
    // The writer may have meant a sum or a copy, so any choice is a guess.
    if (E.Mirrored != First->Mirrored)
      throw ReadError("entry " + Name + " mirrors the one on line " +
                          to_string(First->Line) +
                          ": store one triangle, or declare 'general'",
                      E.Line);
    A.Value.back() += E.Value;
    File.Lines.back() = 0;
    if (!std::isfinite(A.Value.back()))
      throw ReadError("the sum for entry " + Name + " overflows", E.Line);
  }
  std::partial_sum(A.RowStart.begin(), A.RowStart.end(), A.RowStart.begin());

  A.Diagonal.resize(Rows);
  for (int I = 0; I < Rows; ++I)
    A.Diagonal[I] = A.find(I, I);
  return File;
}

MatrixFile pcg::readMatrixMarket(const std::string &Path) {
  LineReader In(Path);
  Header H = readHeader(In);
  return assemble(H.Rows, readEntries(In, H));
}
