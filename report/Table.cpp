//===- Table.cpp - The report for a terminal ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Table.h"

#include "report/Advice.h"
#include "report/Rows.h"
#include "report/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;
using namespace spwave::report;

static unsigned widthOf(StringRef Text) {
  return std::max(0, sys::unicode::columnWidthUTF8(Text));
}

static void printWrapped(StringRef Text, unsigned Width, raw_ostream &OS) {
  constexpr unsigned Indent = 4;
  unsigned Used = 0;
  for (StringRef Word : split(Text, ' ')) {
    if (!Used || Used + 1 + widthOf(Word) > Width) {
      (OS << '\n').indent(Indent - 1);
      Used = Indent - 1;
    }
    OS << ' ' << Word;
    Used += 1 + widthOf(Word);
  }
}

static void printRows(std::vector<Row> Rows, const Report &R, unsigned Width,
                      raw_ostream &OS) {
  constexpr StringLiteral Gap = "  ";
  Rows.insert(Rows.begin(), headings());
  std::array<unsigned, NumColumns> Widths = {};
  for (Row &Cells : Rows)
    for (auto [Cell, Widest] : zip(Cells, Widths)) {
      Cell = printable(Cell);
      Widest = std::max(Widest, widthOf(Cell));
    }
  size_t Needed = Widths[ReasonColumn];
  for (unsigned C = 0; C != ReasonColumn; ++C)
    Needed += isShown(C, R) ? Widths[C] + Gap.size() : 0;

  for (const Row &Cells : Rows) {
    for (unsigned C = 0; C != ReasonColumn; ++C) {
      if (!isShown(C, R))
        continue;
      std::string Padding(Widths[C] - widthOf(Cells[C]), ' ');
      OS << (C ? StringRef(Gap) : "")
         << (isNumeric(C) ? Padding + Cells[C] : Cells[C] + Padding);
    }
    if (Width && Needed > Width)
      printWrapped(Cells[ReasonColumn], Width, OS);
    else
      OS << Gap << Cells[ReasonColumn];
    OS << '\n';
  }
}

static void printAdvice(const Report &R, ArrayRef<Row> Rows, unsigned Width,
                        raw_ostream &OS) {
  Places Files(R.Loops);
  for (auto [L, Cells] : zip_equal(R.Loops, Rows)) {
    std::vector<AdviceList> Lists = adviceOn(L, R, Files);
    if (Lists.empty())
      continue;
    OS << printable(formatv("{0} in {1}, {2} of the run", Cells[LocationColumn],
                            Cells[FunctionColumn], Cells[ShareColumn])
                        .str());
    for (const AdviceList &List : Lists) {
      OS << "\n  " << List.Title << ':';
      for (const std::string &Sentence : List.Sentences)
        printWrapped(printable(Sentence), Width ? Width : UINT_MAX, OS);
    }
    OS << "\n\n";
  }
}

void spwave::report::printTable(const Report &R, unsigned Width,
                                raw_ostream &OS) {
  std::vector<Row> Rows = rowsOf(R);
  if (R.Whole) {
    OS << headline(*R.Whole) << '\n';
    for (const Share &Part : sharesOf(*R.Whole))
      OS << formatv("{0,6:P0} {1}\n", Part.Fraction, Part.Meaning);
    OS << '\n';
  }
  if (!Rows.empty()) {
    printRows(Rows, R, Width, OS);
    OS << '\n';
  }
  printAdvice(R, Rows, Width, OS);
  OS << tally(Rows) << '\n';
  for (const std::string &Note : R.Notes)
    OS << "note: " << Note << '\n';
}
