//===- Records.cpp - Reads an optimization record -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Records.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Remarks/Remark.h"
#include "llvm/Remarks/RemarkParser.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;
using namespace spwave::report;

/// LLVM's remark parser drops single quotes, and decodes nothing else.
static std::string unquote(StringRef Raw) {
  if (!Raw.starts_with("\"") || !Raw.ends_with("\""))
    return join(split(Raw, "''"), "'");
  SourceMgr Sources;
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Stream(Raw, Sources);
  auto *Scalar = dyn_cast_or_null<yaml::ScalarNode>(Stream.begin()->getRoot());
  SmallString<128> Storage;
  return (Scalar ? Scalar->getValue(Storage) : Raw).str();
}

static Location locationOf(const std::optional<remarks::RemarkLocation> &Loc) {
  return Loc ? Location{unquote(Loc->SourceFilePath), Loc->SourceLine}
             : Location{};
}

static Remark convert(const remarks::Remark &From, StringRef Path) {
  Remark R;
  R.Name = {demangle(unquote(From.FunctionName)), locationOf(From.Loc)};
  R.Record = Path;
  R.Parallelized = From.RemarkType == remarks::Type::Passed;
  R.Tag = unquote(From.RemarkName);
  // A record does not mark where the message ends and the extra arguments
  // start. The first of those is a family.
  for (const remarks::Argument &Arg : From.Args) {
    std::string Value = unquote(Arg.Val);
    if (Arg.Key == "Family")
      R.Families.push_back(Value);
    else if (Arg.Key == "Verifies")
      R.Properties.push_back(Value);
    else if (Arg.Key == "Relation")
      R.Relations.push_back(Value);
    else if (Arg.Key == "Inspector")
      R.Inspector = Value;
    else if (Arg.Key == "Reason")
      R.Reason = Value;
    else if (Arg.Key == "Cause")
      R.Cause = locationOf(Arg.Loc);
    else if (Arg.Key == "Caller")
      R.Caller = locationOf(Arg.Loc);
    else if (Arg.Key == "Copy")
      to_integer(Value, R.Name.Copy, 10);
    if (R.Families.empty())
      R.Message += Value;
  }
  if (R.Reason.empty()) {
    StringRef Method = R.Message;
    Method.consume_front("loop parallelized ");
    R.Reason = Method.split(" (").first;
  }
  return R;
}

static bool isDecision(const remarks::Remark &R) {
  return R.PassName == "spwave" && (R.RemarkType == remarks::Type::Missed ||
                                    R.RemarkName == "Parallelized");
}

/// Turns "YAML:3:1: error: unknown key.", and the quotation after it, into a
/// sentence.
static Error damaged(Error Why) {
  std::string Text = toString(std::move(Why));
  StringRef First = StringRef(Text).split('\n').first;
  std::string Detail = First.str();
  if (First.consume_front("YAML:"))
    Detail = ("line " + First.split(':').first + ": " +
              First.split("error: ").second.rtrim('.'))
                 .str();
  return createStringError(
      "the optimization record is damaged, or from a newer LLVM (" + Detail +
      ")");
}

Error spwave::report::readRecord(StringRef Yaml, StringRef Path,
                                 std::vector<Remark> &Remarks) {
  // The parser takes "..." for the end only if a line break follows.
  std::string Text = (Yaml.rtrim() + "\n").str();
  if (!Text.ends_with("\n...\n"))
    return createStringError("the optimization record is truncated; compile "
                             "its source file again");
  auto Parser = remarks::createRemarkParser(remarks::Format::YAML, Text);
  if (!Parser)
    return Parser.takeError();
  while (true) {
    Expected<std::unique_ptr<remarks::Remark>> Next = (*Parser)->next();
    if (Next.errorIsA<remarks::EndOfFileError>()) {
      consumeError(Next.takeError());
      return Error::success();
    }
    if (!Next)
      return damaged(Next.takeError());
    if (isDecision(**Next))
      Remarks.push_back(convert(**Next, Path));
  }
}
