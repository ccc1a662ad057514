//===- Page.cpp - The report as one HTML page -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Page.h"

#include "report/Advice.h"
#include "report/Listing.h"
#include "report/Pictures.h"
#include "report/Rows.h"
#include "report/Style.h"
#include "report/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace spwave::report;

static void printHead(raw_ostream &OS) {
  OS << "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
        "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
        "<meta http-equiv='Content-Security-Policy' "
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<title>SpWave report</title>\n<style>"
     << StyleSheet << "</style>\n</head>\n";
}

static std::string badge(const Row &Cells) {
  return formatv("<span class='decision {0}'>{0}</span>",
                 Cells[DecisionColumn]);
}

static void printOverview(const Report &R, ArrayRef<Row> Rows,
                          raw_ostream &OS) {
  auto PrintRow = [&](StringRef Tag, const Row &Markup) {
    OS << "<tr>";
    for (auto [C, Cell] : enumerate(Markup))
      if (isShown(C, R))
        OS << formatv("<{0}{1}>{2}</{0}>", Tag,
                      isNumeric(C) ? " class='number'" : "", Cell);
    OS << "</tr>\n";
  };
  OS << "<div class='scroll'><table>\n";
  PrintRow("th", headings());
  for (auto [Index, Cells] : enumerate(Rows)) {
    Row Markup;
    transform(Cells, Markup.begin(), html);
    Markup[LocationColumn] =
        formatv("<a href='#loop{0}'>{1}</a>", Index, Markup[LocationColumn]);
    Markup[DecisionColumn] = badge(Cells);
    PrintRow("td", Markup);
  }
  OS << "</table></div>\n";
}

static void printFacts(const Loop &L, const Row &Cells, raw_ostream &OS) {
  auto Print = [&](StringRef Name, StringRef Value) {
    if (!Value.empty() && Value != "-" && Value != "0")
      OS << formatv("<div><dt>{0}</dt><dd>{1}</dd></div>\n", Name, html(Value));
  };
  OS << "<dl>\n";
  for (Column C : {ShareColumn, TimeColumn, SpeedupColumn, InspectionColumn})
    Print(headings()[C], Cells[C]);
  if (L.Ran) {
    Print("Inspections", formatv("{0:N}", L.Ran->Inspections).str());
    Print("Parallel calls",
          formatv("{0:N} of {1:N}", L.Ran->ScheduledCalls, L.Ran->Calls).str());
    Print("Threads", utostr(L.Ran->Threads));
    Print("Schedule bytes", formatv("{0:N}", L.Ran->ScheduleBytes).str());
    Print("Latest inspector", L.Ran->Inspector);
  }
  if (L.Compiled) {
    Print("Families", join(L.Compiled->Families, ", "));
    if (!L.Compiled->Parallelized)
      Print("Explained in SpWave's refusals.md under", L.Compiled->Tag);
  }
  OS << "</dl>\n";
}

/// \p Failed is marked, if it is among \p Items.
static void printList(StringRef Title, ArrayRef<std::string> Items,
                      StringRef Failed, raw_ostream &OS) {
  if (Items.empty())
    return;
  OS << "<h3>" << Title << "</h3>\n<ul>\n";
  for (const std::string &Item : Items)
    OS << "<li><code>" << html(Item) << "</code>"
       << (Item == Failed ? " <b class='failed'>does not hold</b>" : "")
       << "</li>\n";
  OS << "</ul>\n";
}

static void printAnalysis(const Loop &L, raw_ostream &OS) {
  std::vector<std::string> Properties;
  if (L.Compiled) {
    printList("Simplified relations", L.Compiled->Relations, "", OS);
    Properties = L.Compiled->Properties;
  }
  StringRef Failed = L.Ran ? StringRef(L.Ran->FailedProperty) : "";
  if (!Failed.empty() && !is_contained(Properties, Failed))
    Properties.push_back(Failed.str());
  printList("Properties checked at run time", Properties, Failed, OS);
}

static void printAdvice(ArrayRef<AdviceList> Lists, raw_ostream &OS) {
  for (const AdviceList &List : Lists) {
    OS << "<h3>" << List.Title << "</h3>\n<ul>\n";
    for (const std::string &Sentence : List.Sentences)
      OS << "<li>" << html(Sentence) << "</li>\n";
    OS << "</ul>\n";
  }
}

static void printHeading(const Loop &L, const Row &Cells, raw_ostream &OS) {
  OS << formatv("<h2><a href='#top'>All loops</a>{0} {1}</h2>\n",
                html(Cells[LocationColumn]), badge(Cells))
     << "<p class='dim'><code>" << html(L.Name.Function) << "</code>";
  if (!L.Name.Where.File.empty())
    OS << " in <code>" << html(L.Name.Where.File) << "</code>";
  OS << "</p>\n";
  // The remark in the listing has the compiler's part of the reason.
  if (L.Ran && Cells[ReasonColumn] != "-")
    OS << (L.Ran->isMostlyParallel() ? "<p>Ran in parallel: "
                                     : "<p>Ran serially: ")
       << html(Cells[ReasonColumn]) << ".</p>\n";
}

std::set<std::string> spwave::report::printPage(const Report &R, Sources &Files,
                                                raw_ostream &OS) {
  std::vector<Row> Rows = rowsOf(R);
  printHead(OS);
  OS << "<body>\n<h1>SpWave report</h1>\n";
  if (R.Whole) {
    OS << "<p class='headline'>" << headline(*R.Whole) << "</p>\n";
    drawShares(*R.Whole, R.Loops, Rows, OS);
  }
  OS << formatv("<p>{0}. "
                "<span class='dim'>From {1} and {2}.</span></p>\n",
                tally(Rows), counted(R.Records, "optimization record"),
                counted(R.RunReports, "run report"));
  for (const std::string &Note : R.Notes)
    OS << "<p class='dim'>Note: " << html(Note) << ".</p>\n";
  if (!Rows.empty())
    printOverview(R, Rows, OS);

  std::set<std::string> Missing;
  Places Names(R.Loops);
  for (auto [Index, L, Cells] : enumerate(R.Loops, Rows)) {
    OS << "<section id='loop" << Index << "'>\n";
    printHeading(L, Cells, OS);
    printFacts(L, Cells, OS);
    if (!printListing(L, Files, OS) && L.Name.Where.Line)
      Missing.insert(L.Name.Where.File);
    printAdvice(adviceOn(L, R, Names), OS);
    printAnalysis(L, OS);
    if (L.Ran) {
      OS << "<div class='pictures'>\n";
      drawWidths(*L.Ran, OS);
      drawTimeline(*L.Ran, OS);
      OS << "</div>\n";
    }
    OS << "</section>\n";
  }
  OS << "</body>\n</html>\n";
  return Missing;
}
