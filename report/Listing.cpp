//===- Listing.cpp - A loop's source lines and remark, as HTML ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Listing.h"

#include "report/Text.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace spwave::report;

static constexpr size_t MaxLines = 40;

static void printLine(StringRef Number, StringRef Code, bool IsCause,
                      raw_ostream &OS) {
  OS << formatv("<div{0}><span>{1}</span><code>{2}</code></div>\n",
                IsCause ? " class='cause'" : "", Number, html(Code));
}

static void printAside(StringRef Text, raw_ostream &OS) {
  OS << "<p class='aside'>" << html(Text) << "</p>\n";
}

static bool hasLine(ArrayRef<std::string> Lines, uint64_t Line) {
  return Line >= 1 && Line <= Lines.size();
}

bool spwave::report::printListing(const Loop &L, Sources &Files,
                                  raw_ostream &OS) {
  const auto &[File, First] = L.Name.Where;
  StringRef Record = L.Compiled ? StringRef(L.Compiled->Record) : "";
  Location Cause = L.Compiled ? L.Compiled->Cause : Location{};
  ArrayRef<std::string> Lines = Files.linesOf(File, Record);
  bool Found = hasLine(Lines, First), CauseShown = false;
  auto PrintLoopLine = [&](size_t Line) {
    bool IsCause = Cause.File == File && Cause.Line == Line;
    CauseShown |= IsCause;
    printLine(std::to_string(Line), Lines[Line - 1], IsCause, OS);
  };

  OS << "<div class='listing'>\n";
  if (Found)
    PrintLoopLine(First);
  else
    printAside(First ? "The source was not found." : "The line is not known.",
               OS);
  if (L.Compiled)
    OS << "<p class='remark'>" << html(L.Compiled->Message) << "</p>\n";
  if (Found) {
    size_t Last = lastLineOfLoop(Lines, First);
    size_t LastShown = std::min<size_t>(Last, First + MaxLines - 1);
    for (size_t Line = First + 1; Line <= LastShown; ++Line)
      PrintLoopLine(Line);
    if (LastShown < Last)
      printAside(counted(Last - LastShown, "more line"), OS);
  }
  ArrayRef<std::string> Elsewhere = Files.linesOf(Cause.File, Record);
  if (!CauseShown && hasLine(Elsewhere, Cause.Line)) {
    printAside("The cause, in " + Cause.File + ":", OS);
    printLine(std::to_string(Cause.Line), Elsewhere[Cause.Line - 1],
              /*IsCause=*/true, OS);
  }
  OS << "</div>\n";
  return Found;
}
