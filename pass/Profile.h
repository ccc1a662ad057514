//===- Profile.h - Which loops a run has found cold -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A run report lists the id of every transformed loop in the program, whether
/// or not it ran. A loop is left out only if it is listed and cold. So one that
/// has been added or edited since is transformed, as without a profile.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_PROFILE_H
#define SPWAVE_PASS_PROFILE_H

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <string>

namespace llvm {
class Loop;
class Module;
} // namespace llvm

namespace spwave {

/// A hash of the loop's instructions and its function's symbol. Lines,
/// comments, debug information and other loops do not bear on it.
uint64_t idOf(const llvm::Loop &L);

class Profile {
public:
  /// Warns of each run report that it cannot use. If there is one, no loop is
  /// cold.
  Profile(llvm::Module &M, llvm::ArrayRef<std::string> Paths);

  bool isCold(uint64_t Id) const {
    auto Entry = IsHot.find(Id);
    return Entry != IsHot.end() && !Entry->second;
  }
  /// Warns if any of the \p Transformed loops is new to the profile.
  void checkFreshness(llvm::Module &M,
                      llvm::ArrayRef<uint64_t> Transformed) const;

private:
  std::string Path; ///< The first, or empty if there is no usable profile.
  std::map<uint64_t, bool> IsHot;
};

} // namespace spwave

#endif // SPWAVE_PASS_PROFILE_H
