//===- PageAliases.h - Memory that is mapped at two addresses -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Every other check takes different addresses for different memory. That is
/// false where a file is mapped twice, as a ring buffer's may be. Each mapping
/// is then a *view* of the file, and ranges must be compared by their offsets
/// in it.
///
/// Only a write through a shared mapping can show in another view. Most calls
/// make none, and that takes one question for each mapping that they write.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_VALIDATION_PAGEALIASES_H
#define SPWAVE_RUNTIME_VALIDATION_PAGEALIASES_H

#include "runtime/memory/Mappings.h"
#include "runtime/validation/Footprint.h"

namespace spwave::rt {

/// Members throw GiveUp if they need the mappings and cannot read them.
class PageAliases {
public:
  /// The ranges that are added must outlive this object.
  void add(const Call &C, const Footprint &Ranges);
  void addWrites(const RangeList &Addresses) { add(0, Addresses, true); }

  /// Whether anything is written that another process may see.
  bool writesShared();

  /// Whether a use could run a handler of the program's, by lying in protected
  /// pages or past the end of a file.
  bool mayRunHandler();

  /// Whether a byte is written at one address and touched at another.
  bool collide();

  /// The addresses at which a further write would collide with those added.
  RangeList aliases();

private:
  struct Use {
    int64_t Base;
    const RangeList *Offsets;
    bool Writes;
  };
  struct Piece;

  void add(uintptr_t Base, const RangeList &Offsets, bool Writes);
  /// The parts of the uses that lie in files, or in protected pages.
  std::vector<Piece> locate(bool OnlyWrites);

  std::vector<Use> Uses;
  Mappings Maps;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_VALIDATION_PAGEALIASES_H
