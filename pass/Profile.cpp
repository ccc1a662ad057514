//===- Profile.cpp - Which loops a run has found cold ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Profile.h"

#include "analysis/kernel/Encoding.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace spwave;

/// The cold loops together take at most this share of a run.
static constexpr double ColdShare = 0.02;

/// Less the suffix that link-time optimization or a clash of names has added.
static StringRef stemOf(const GlobalValue &Global) {
  return Global.getName().split('.').first;
}

uint64_t spwave::idOf(const Loop &L) {
  SmallString<1024> Text = stemOf(*L.getHeader()->getParent());
  raw_svector_ostream OS(Text);
  // Zero stands for whatever is computed before the loop.
  DenseMap<const Value *, unsigned> Numbers;
  for (const BasicBlock *Block : L.blocks()) {
    Numbers.try_emplace(Block, Numbers.size() + 1);
    for (const Instruction &I : *Block)
      Numbers.try_emplace(&I, Numbers.size() + 1);
  }
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      OS << ';' << I.getOpcode() << ' ' << I.getType()->getTypeID();
      if (const auto *Comparison = dyn_cast<CmpInst>(&I))
        OS << Comparison->getPredicate();
      for (const Value *Operand : I.operand_values())
        if (const auto *Number = dyn_cast<ConstantInt>(Operand))
          OS << ' ' << Number->getValue();
        else if (const auto *Real = dyn_cast<ConstantFP>(Operand))
          OS << ' ' << Real->getValue().bitcastToAPInt();
        else if (const auto *Arg = dyn_cast<Argument>(Operand))
          OS << '%' << Arg->getArgNo();
        else if (const auto *Global = dyn_cast<GlobalValue>(
                     Operand->stripInBoundsConstantOffsets()))
          OS << '@' << stemOf(*Global);
        else
          OS << '#' << Numbers.lookup(Operand);
    }
  return xxh3_64bits(Text);
}

namespace {
struct TimedLoop {
  std::string Id;
  double Seconds = 0;
};

bool fromJSON(const json::Value &Value, TimedLoop &L, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return Keys && Keys.map("id", L.Id) && Keys.map("seconds", L.Seconds);
}
} // namespace

static Error addRunReport(StringRef Path, std::map<uint64_t, bool> &IsHot) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  Expected<json::Value> Report =
      json::parse(withoutByteOrderMark((*Buffer)->getBuffer()));
  if (!Report)
    return createStringError("it is not a whole run report: " +
                             toString(Report.takeError()));
  json::Path::Root Root;
  json::ObjectMapper Keys(*Report, Root);
  std::vector<std::string> Ids;
  std::vector<TimedLoop> Loops;
  double Seconds = 0;
  if (!Keys || !Keys.map("ids", Ids) || !Keys.map("loops", Loops) ||
      !Keys.map("seconds", Seconds))
    return createStringError("it is not a run report of this version of "
                             "SpWave: " +
                             toString(Root.getError()));

  std::map<std::string, double> Times;
  for (const std::string &Id : Ids)
    Times[Id];
  for (const TimedLoop &L : Loops)
    Times[L.Id] += L.Seconds;
  std::vector<std::pair<std::string, double>> Ascending(Times.begin(),
                                                        Times.end());
  sort(Ascending, [](const auto &A, const auto &B) {
    return std::tie(A.second, A.first) < std::tie(B.second, B.first);
  });
  double Sum = 0;
  for (const auto &[Id, Time] : Ascending) {
    uint64_t Number = 0;
    if (!to_integer(Id, Number, 16))
      return createStringError("'" + Id + "' is not the id of a loop");
    Sum += Time;
    IsHot[Number] |= Sum > ColdShare * Seconds;
  }
  return Error::success();
}

static void warn(Module &M, const Twine &Message) {
  M.getContext().diagnose(
      DiagnosticInfoPGOProfile(nullptr, "SpWave " + Message, DS_Warning));
}

Profile::Profile(Module &M, ArrayRef<std::string> Paths) {
  for (const std::string &Each : Paths)
    if (Error E = addRunReport(Each, IsHot)) {
      warn(M, "cannot use the profile '" + Each + "' (" +
                  toString(std::move(E)) + "), so it transforms every loop");
      IsHot.clear();
      return;
    }
  if (!Paths.empty())
    Path = Paths.front();
}

void Profile::checkFreshness(Module &M, ArrayRef<uint64_t> Transformed) const {
  size_t New =
      count_if(Transformed, [&](uint64_t Id) { return !IsHot.contains(Id); });
  if (New && !Path.empty())
    warn(M, formatv("finds the profile '{0}' out of date for {1} of the loops "
                    "of '{2}', and transforms those; make a new profile from "
                    "a build that uses none",
                    Path, New, M.getSourceFileName()));
}
