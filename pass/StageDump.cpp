//===- StageDump.cpp - The output of -spwave-print-after ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/StageDump.h"
#include "analysis/model/AffinePrinter.h"
#include "analysis/plan/Plan.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormattedStream.h"

using namespace llvm;
using namespace spwave;

static cl::bits<StageDump::Stage> PrintAfter(
    "spwave-print-after", cl::CommaSeparated,
    cl::desc("Print each loop after these stages of the spwave pass"),
    cl::values(clEnumValN(StageDump::Select, "select", "The loop"),
               clEnumValN(StageDump::Normalize, "normalize", "Its kernel"),
               clEnumValN(StageDump::Analyse, "analyse", "Its dataflow"),
               clEnumValN(StageDump::Planning, "plan", "Its plan"),
               clEnumValN(StageDump::Slicing, "slice", "Its inspector's slice"),
               clEnumValN(StageDump::Emit, "emit", "The functions for it")));

namespace {
/// Names each marker, and each value that an inspector cannot know.
struct Annotator : AssemblyAnnotationWriter {
  void printInfoComment(const Value &V, formatted_raw_ostream &OS) override {
    constexpr std::array Kinds = {"State", "Next", "ExitIf", "Check", "Touch",
                                  "Edge",  "Step", "Work",   "Part",  "Audit",
                                  "Store", "Log",  "Branch", "Inputs"};
    static_assert(Kinds.size() == Marker::Inputs + 1);
    if (const auto *M = dyn_cast<Marker>(&V))
      OS << " ; " << Kinds[M->kind()];
    else if (Dataflow && isa<Instruction>(V) && Dataflow->isUnavailable(&V))
      OS << " ; unavailable";
  }

  const IndexDataflow *Dataflow = nullptr;
};
} // namespace

static void print(const Function &F, const IndexDataflow *Dataflow = nullptr) {
  Annotator Notes;
  Notes.Dataflow = Dataflow;
  F.print(errs(), &Notes);
}

/// Prints the source names of the inputs of \p K at \p Positions.
static void printInputs(StringRef Label, const Kernel &K,
                        ArrayRef<unsigned> Positions) {
  errs() << "; " << Label << ':';
  for (unsigned Position : Positions)
    errs() << ' ' << describe(K.Body->getArg(Position), K);
  errs() << '\n';
}

bool StageDump::begin(Stage Done) const {
  if (PrintAfter.isSet(Done))
    errs() << "; *** SpWave after " << PrintAfter.getParser().getOption(Done)
           << ": " << Title << " ***\n";
  return PrintAfter.isSet(Done);
}

void StageDump::selected(const Candidate &C) const {
  if (begin(Select))
    printLoop(C.L, errs(), C.Why == Candidate::Standby ? "; standby" : "");
}

void StageDump::normalized(const OutlinedLoop &Outlined) const {
  if (!begin(Normalize))
    return;
  print(*Outlined.Prologue.Body);
  printInputs("inputs", Outlined.K, to_vector(seq(Outlined.K.NumInputs)));
  print(*Outlined.K.Body);
}

void StageDump::analysed(const KernelAnalysis &Analysis) const {
  if (!begin(Analyse))
    return;
  errs() << "; carried: " << Analysis.Carried.Serial.size() << " serial, "
         << Analysis.Carried.Recurrences.size() << " recurrent\n";
  print(*Analysis.K.Body, &Analysis.Dataflow);
}

void StageDump::planned(const Plan &P) const {
  if (!begin(Planning))
    return;
  constexpr std::array Kinds = {"affine", "tiled", "wavefront"};
  errs() << "; " << Kinds[P.What] << " plan, cost " << P.cost().Total
         << ", serial " << P.cost().Serial << '\n';
  printDependences(P, errs());
}

void StageDump::sliced(const InspectorSlice &S) const {
  if (!begin(Slicing) || !S.K.Body)
    return;
  printInputs("cache key", S.K, S.Scalars);
  print(*S.K.Body);
}

void StageDump::emitted() const {
  if (!begin(Emit))
    return;
  for (Function &F :
       make_range(std::next(Last.getIterator()), Parent.getParent()->end()))
    if (F.getName().contains(".spwave."))
      print(F);
}

void StageDump::versioned(const Function &F) {
  if (PrintAfter.isSet(Emit))
    print(F);
}
