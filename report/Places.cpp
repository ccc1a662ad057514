//===- Places.cpp - Short names for locations -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Places.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace spwave::report;

Places::Places(ArrayRef<Loop> Loops) {
  auto Add = [&](const Location &Where) {
    Paths[sys::path::filename(Where.File)].insert(Where.File);
  };
  for (const Loop &L : Loops) {
    Add(L.Name.Where);
    Add(L.Caller);
    if (L.Compiled)
      Add(L.Compiled->Cause);
  }
}

std::string Places::nameOf(const Location &Where) const {
  if (Where.File.empty())
    return "?";
  StringRef Name = sys::path::filename(Where.File);
  auto Others = Paths.find(Name);
  bool IsAmbiguous = Others != Paths.end() && Others->second.size() > 1;
  return formatv("{0}:{1}", IsAmbiguous ? Where.File : Name, Where.Line);
}
