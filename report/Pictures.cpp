//===- Pictures.cpp - Draws wavefronts and schedules as SVG ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Pictures.h"

#include "report/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;
using namespace spwave::report;

// The plot's place in a picture. The margins hold the labels.
static constexpr double Left = 64, Top = 10, PlotWidth = 420, PlotHeight = 140;
static constexpr double Right = Left + PlotWidth, LineHeight = 16;

static std::string rounded(double X) {
  if (X >= 1e15)
    return formatv("{0:E1}", X);
  if (X < 10 && X != std::round(X))
    return formatv("{0:F1}", X);
  return formatv("{0:N}", std::llround(X));
}

static void drawLabel(double X, double Y, StringRef Anchor, StringRef Text,
                      raw_ostream &OS) {
  OS << formatv("<text x='{0:F1}' y='{1:F1}' text-anchor='{2}'>{3}</text>\n", X,
                Y, Anchor, Text);
}

static void drawLeftLabel(double Y, StringRef Text, raw_ostream &OS) {
  drawLabel(Left - 6, Y + 4, "end", Text, OS);
}

static void drawBox(double X, double Y, double Width, double Height,
                    StringRef Class, raw_ostream &OS) {
  OS << formatv("<rect class='{4}' x='{0:F2}' y='{1:F2}' width='{2:F2}' "
                "height='{3:F2}'/>\n",
                X, Y, Width, Height, Class);
}

static void openFigure(StringRef Title, double Height, raw_ostream &OS) {
  OS << formatv("<figure><h3>{0}</h3>\n<svg role='img' aria-label='{0}' "
                "viewBox='0 0 {1:F0} {2:F0}'>\n",
                Title, Right + 2, Top + Height + LineHeight + 4);
}

/// Labels the horizontal axis with its start, its title and its end.
static void closeFigure(double Height, StringRef From, StringRef Axis,
                        StringRef To, StringRef Caption, raw_ostream &OS) {
  double Y = Top + Height + LineHeight;
  drawLabel(Left, Y, "start", From, OS);
  drawLabel(Left + PlotWidth / 2, Y, "middle", Axis, OS);
  drawLabel(Right, Y, "end", To, OS);
  OS << "</svg>\n<figcaption>" << Caption << "</figcaption></figure>\n";
}

void spwave::report::drawWidths(const Run &R, raw_ostream &OS) {
  double Widest = R.Widths.empty() ? 0 : *max_element(R.Widths);
  if (Widest == 0)
    return;
  openFigure("Wavefront widths", PlotHeight, OS);
  drawBox(Left, Top, PlotWidth, PlotHeight, "idle", OS);
  double Step = PlotWidth / R.Widths.size(), Sum = 0;
  for (auto [Index, Width] : enumerate(R.Widths)) {
    double Height = Width / Widest * PlotHeight;
    drawBox(Left + Index * Step, Top + PlotHeight - Height, Step, Height,
            "width", OS);
    Sum += Width;
  }
  drawLeftLabel(Top, rounded(Widest), OS);
  drawLeftLabel(Top + PlotHeight / 2, "iterations", OS);
  drawLeftLabel(Top + PlotHeight, "0", OS);
  uint64_t Count = std::max<uint64_t>(R.Wavefronts, R.Widths.size());
  std::string Caption =
      formatv("{0}, with a mean width of {1}. The iterations of one wavefront "
              "can run at the same time.",
              counted(Count, "wavefront"), rounded(Sum / R.Widths.size()));
  closeFigure(PlotHeight, "1", "wavefront", rounded(Count), Caption, OS);
}

void spwave::report::drawTimeline(const Run &R, raw_ostream &OS) {
  double End = 0, Work = 0;
  for (const std::vector<Interval> &Thread : R.Busy)
    for (const Interval &I : Thread) {
      End = std::max(End, I.End);
      Work += I.End - I.Start;
    }
  if (End == 0)
    return;
  size_t Threads = R.Busy.size();
  double Pitch = std::clamp(PlotHeight / Threads, 3.0, 40.0);
  auto ThreadsPerLabel = size_t(std::ceil(LineHeight / Pitch));
  openFigure("Threads of the schedule", Pitch * Threads, OS);
  for (auto [Index, Thread] : enumerate(R.Busy)) {
    double Y = Top + Index * Pitch, Height = Pitch * 0.8;
    drawBox(Left, Y, PlotWidth, Height, "idle", OS);
    for (const Interval &I : Thread)
      drawBox(Left + I.Start / End * PlotWidth, Y,
              (I.End - I.Start) / End * PlotWidth, Height, "busy", OS);
    if (Index % ThreadsPerLabel == 0)
      drawLeftLabel(Y + Height / 2, "thread " + std::to_string(Index), OS);
  }
  std::string Caption =
      formatv("{0}, busy {1:P0} of the time if all iterations take equally "
              "long. Grey is waiting.",
              counted(Threads, "thread"), Work / End / Threads);
  closeFigure(Pitch * Threads, "0", "simulated time, in iterations",
              rounded(End), Caption, OS);
}

void spwave::report::drawShares(const WholeRun &Run, ArrayRef<Loop> Loops,
                                ArrayRef<Row> Rows, raw_ostream &OS) {
  std::array<Share, 3> Shares = sharesOf(Run);
  OS << "<div class='shares' aria-label='Shares of the run'>\n";
  for (const Share &Part : Shares) {
    OS << formatv("<div class='in-{0}' style='width:{1:P2}'>", Part.Name,
                  Part.Fraction);
    for (auto [Index, L, Cells] : enumerate(Loops, Rows))
      if (L.Seconds > 0 &&
          Part.Name == (L.isParallel() ? "parallel" : "serial"))
        OS << formatv("<a href='#loop{0}' title='{1}, {2}' "
                      "style='width:{3:P2}'><span>{1}</span></a>",
                      Index, html(Cells[LocationColumn]), Cells[ShareColumn],
                      *L.Seconds /
                          (L.isParallel() ? Run.InParallel : Run.InSerial));
    OS << "</div>\n";
  }
  OS << "</div>\n<p class='legend'>";
  for (const Share &Part : Shares)
    OS << formatv("<span><i class='in-{0}'></i>{1:P0} {2}</span> ", Part.Name,
                  Part.Fraction, Part.Meaning);
  OS << "</p>\n";
}
