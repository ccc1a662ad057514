//===- Inputs.cpp - Finds and reads the input files -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Inputs.h"

#include "analysis/kernel/Encoding.h"
#include "report/Records.h"
#include "report/RunReport.h"
#include "report/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <set>

using namespace llvm;
using namespace spwave::report;

static Error findRecords(StringRef Directory, std::vector<std::string> &Files) {
  std::set<std::string> Found;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator
           It(Directory, Failure, /*follow_symlinks=*/false),
       End;
       !Failure && It != End; It.increment(Failure))
    // lld writes NAME-opt.ld.yaml, and adds ".thin.N.yaml" for ThinLTO.
    if (StringRef Path = It->path();
        Path.ends_with(".opt.yaml") ||
        (Path.contains("opt.ld.yaml") && Path.ends_with(".yaml")))
      Found.insert(It->path());
  if (Failure)
    return createStringError("cannot search the directory: " +
                             Failure.message());
  if (Found.empty())
    return createStringError("the directory holds no *.opt.yaml file; compile "
                             "with -fsave-optimization-record");
  append_range(Files, Found);
  return Error::success();
}

static Error readFile(StringRef Path, Inputs &Into) {
  auto Buffer = MemoryBuffer::getFileOrSTDIN(Path);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  StringRef Text = spwave::withoutByteOrderMark((*Buffer)->getBuffer());
  StringRef Start = Text.ltrim();
  if (Start.starts_with("{"))
    return readRunReport(Text).moveInto(Into.Runs.emplace_back());
  // A source file with no remarks leaves an empty record.
  if (Start.starts_with("---") || (Start.empty() && Path.ends_with(".yaml"))) {
    ++Into.Records;
    return Start.empty() ? Error::success()
                         : readRecord(Text, Path, Into.Remarks);
  }
  if (Start.empty())
    return createStringError("the file is empty");
  if (Start.starts_with("RMRK"))
    return createStringError("the optimization record is a bitstream; compile "
                             "with -fsave-optimization-record=yaml");
  return createStringError("the file is neither an optimization record (YAML) "
                           "nor a run report (JSON) in UTF-8");
}

Expected<Inputs> spwave::report::readInputs(ArrayRef<std::string> Paths) {
  std::vector<std::string> Files;
  for (const std::string &Path : Paths) {
    if (!sys::fs::is_directory(Path))
      Files.push_back(Path);
    else if (Error Why = findRecords(Path, Files))
      return createFileError(Path, std::move(Why));
  }

  Inputs Read;
  std::set<sys::fs::UniqueID> Seen;
  for (const std::string &Path : Files) {
    sys::fs::UniqueID Identity;
    if (!sys::fs::getUniqueID(Path, Identity) && !Seen.insert(Identity).second)
      continue;
    if (Error Why = readFile(Path, Read))
      return createFileError(Path, std::move(Why));
  }
  return Read;
}
