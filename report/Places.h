//===- Places.h - Short names for locations ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_PLACES_H
#define SPWAVE_REPORT_PLACES_H

#include "report/Loop.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <set>

namespace spwave::report {

/// Names a file without its directory, unless another has the same name.
class Places {
public:
  explicit Places(llvm::ArrayRef<Loop> Loops);

  std::string nameOf(const Location &Where) const;

private:
  std::map<llvm::StringRef, std::set<llvm::StringRef>> Paths;
};

} // namespace spwave::report

#endif // SPWAVE_REPORT_PLACES_H
