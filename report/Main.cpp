//===- Main.cpp - The spwave-report command -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Encoding.h"
#include "report/Page.h"
#include "report/Table.h"
#include "report/Text.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace spwave::report;

static constexpr const char *ToolName = "spwave-report";
static constexpr const char *Overview =
    R"(shows where a program's time goes, and what would let SpWave shorten it

  An INPUT is a run report, an optimization record (*.opt.yaml), or a directory
  to search for records. Either kind works alone.

    clang -O2 --config=spwave-measure.cfg solver.c -o solver
    SPWAVE_REPORT=run.json ./solver
    spwave-report run.json

  With spwave-advise.cfg it also says what keeps each hot loop serial.
)";

static cl::OptionCategory Category("Report options");
static cl::list<std::string> InputPaths(cl::Positional, cl::desc("INPUT..."),
                                        cl::cat(Category));
static cl::opt<std::string>
    PagePath("html", cl::value_desc("FILE"), cl::cat(Category),
             cl::desc("Write a self-contained page in place of the table"));
static cl::opt<std::string>
    SourceDirectory("source-dir", cl::value_desc("DIR"), cl::cat(Category),
                    cl::desc("Look here first for the page's source files"));

static cl::opt<bool>
    ListsAll("all", cl::cat(Category),
             cl::desc("List cold loops and those of system headers too"));

static Error finish(raw_fd_ostream &OS, StringRef Name) {
  OS.flush();
  std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure ? createFileError(Name, Failure) : Error::success();
}

/// Protects inputs, sources, and the first file of `--html *.opt.yaml`.
static bool holdsOtherData(StringRef Path) {
  if (Path == "-" || !sys::fs::is_regular_file(Path))
    return false;
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return false;
  StringRef Text = spwave::withoutByteOrderMark((*Buffer)->getBuffer());
  return Text.empty() ? Path.ends_with(".yaml")
                      : !Text.starts_with_insensitive("<!DOCTYPE html");
}

static Error writePage(const Report &R) {
  if (holdsOtherData(PagePath))
    return createStringError("--html would overwrite '" + PagePath +
                             "', which is not an HTML page");
  std::error_code Failure;
  raw_fd_ostream OS(PagePath, Failure);
  if (Failure)
    return createFileError(PagePath, Failure);
  Sources Files(SourceDirectory);
  for (const std::string &File : printPage(R, Files, OS))
    WithColor::warning(errs(), ToolName)
        << "'" << printable(File)
        << "' is missing or has changed; name its directory with "
           "--source-dir\n";
  return finish(OS, PagePath);
}

static unsigned terminalWidth() {
  if (!sys::Process::StandardOutIsDisplayed())
    return 0;
  unsigned Columns = sys::Process::StandardOutColumns();
  return Columns ? Columns : 80;
}

static Error run() {
  if (InputPaths.empty())
    return createStringError("no input; name optimization records, a run "
                             "report or both (see --help)");
  if (PagePath.getNumOccurrences() && PagePath.empty())
    return createStringError("--html needs the name of a file");
  if (!SourceDirectory.empty() && !sys::fs::is_directory(SourceDirectory))
    return createStringError("--source-dir '" + SourceDirectory +
                             "' is not a directory");
  Expected<Inputs> Read = readInputs(InputPaths);
  if (!Read)
    return Read.takeError();
  Report Joined = joinInputs(std::move(*Read), ListsAll);
  if (!PagePath.empty())
    return writePage(Joined);
  printTable(Joined, terminalWidth(), outs());
  return finish(outs(), "standard output");
}

int main(int Argc, char **Argv) {
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << ToolName << " " SPWAVE_VERSION "\n"; });
  cl::ParseCommandLineOptions(Argc, Argv, Overview);
  if (Error Why = run()) {
    WithColor::error(errs(), ToolName)
        << printable(toString(std::move(Why))) << '\n';
    return 1;
  }
  return 0;
}
