//===- Sources.cpp - Finds the source lines of a loop ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Sources.h"

#include "analysis/kernel/Encoding.h"
#include "report/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace spwave::report;

/// A relative path starts from where the compiler ran, which no input says.
/// That is usually the record's directory, or one above it.
static std::string findSource(StringRef File, StringRef Directory,
                              StringRef Record) {
  std::vector<std::string> Candidates;
  if (!Directory.empty())
    for (StringRef Tail = File; !Tail.empty(); Tail = Tail.split('/').second)
      Candidates.push_back((Directory + "/" + Tail).str());
  SmallString<128> Absolute;
  if (sys::path::is_relative(File) && !sys::fs::real_path(Record, Absolute))
    for (StringRef Above = sys::path::parent_path(Absolute); !Above.empty();
         Above = sys::path::parent_path(Above))
      Candidates.push_back((Above + "/" + File).str());
  Candidates.push_back(File.str());
  for (const std::string &Path : Candidates)
    if (sys::fs::is_regular_file(Path))
      return Path;
  return "";
}

static std::string expandTabs(StringRef Line) {
  constexpr size_t TabStop = 8;
  std::string Expanded;
  for (char C : Line)
    if (C == '\t')
      Expanded.append(TabStop - Expanded.size() % TabStop, ' ');
    else
      Expanded += C;
  return Expanded;
}

ArrayRef<std::string> Sources::linesOf(StringRef File, StringRef Record) {
  auto [Entry, IsNew] = Files.try_emplace(findSource(File, Directory, Record));
  if (IsNew)
    if (auto Buffer = MemoryBuffer::getFile(Entry->first()))
      for (StringRef Line :
           split(spwave::withoutByteOrderMark((*Buffer)->getBuffer()).rtrim(),
                 '\n'))
        Entry->second.push_back(expandTabs(Line.rtrim()));
  return Entry->second;
}

size_t spwave::report::lastLineOfLoop(ArrayRef<std::string> Lines,
                                      size_t First) {
  size_t Outer = Lines[First - 1].find_first_not_of(' '), Last = First;
  for (size_t Line = First + 1; Line <= Lines.size(); ++Line) {
    size_t Indent = Lines[Line - 1].find_first_not_of(' ');
    StringRef Code = StringRef(Lines[Line - 1]).ltrim();
    if (Code.empty() || Code.starts_with("#"))
      continue;
    if (Indent <= Outer && !(Last == First && Code.starts_with("{"))) {
      bool Closes =
          Code.starts_with("}") || Code.starts_with_insensitive("end");
      return Indent == Outer && Closes ? Line : Last;
    }
    Last = Line;
  }
  return Last;
}
