//===- Symbols.cpp - Symbols and paths, as a user knows them --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Symbols.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

StringRef spwave::briefName(StringRef Demangled) {
  // Flang marks each part of a name with a capital, as in _QMsparsePsolve.
  if (Demangled.starts_with("_Q"))
    return Demangled.substr(
        Demangled.rtrim("abcdefghijklmnopqrstuvwxyz_0123456789").size());
  // A part that has been split off a function has a suffix.
  Demangled = Demangled.split(" (.").first;
  if (!Demangled.contains('('))
    return Demangled;
  size_t Start = 0;
  int Depth = 0;
  for (auto [Index, C] :
       enumerate(Demangled.take_front(Demangled.rfind(')')))) {
    Depth += StringRef("(<[").contains(C) - StringRef(")>]").contains(C);
    if (Depth != 0 || (C != ':' && C != ' '))
      continue;
    Start = Index + 1;
    if (Demangled.substr(Start).starts_with("operator"))
      return Demangled.slice(Start, Demangled.rfind('('));
  }
  return Demangled.slice(Start, Demangled.find_first_of("(<[", Start));
}

bool spwave::isSystemHeader(StringRef Path) {
  return Path.contains("/include/c++/") || Path.starts_with("/usr/include/") ||
         Path.starts_with("/usr/local/include/") ||
         Path.starts_with("/usr/lib/");
}
