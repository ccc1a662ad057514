//===- Sources.h - Finds the source lines of a loop -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_SOURCES_H
#define SPWAVE_REPORT_SOURCES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace spwave::report {

class Sources {
public:
  /// \p Directory, unless empty, is searched first.
  explicit Sources(std::string Directory) : Directory(std::move(Directory)) {}

  /// The lines of \p File, with tabs expanded; none if it cannot be found.
  /// \p Record is the path of the record that names the file, or empty.
  llvm::ArrayRef<std::string> linesOf(llvm::StringRef File,
                                      llvm::StringRef Record);

private:
  std::string Directory;
  llvm::StringMap<std::vector<std::string>> Files;
};

/// The last line of the loop that starts on line \p First, as its indentation
/// suggests. Lines count from 1.
size_t lastLineOfLoop(llvm::ArrayRef<std::string> Lines, size_t First);

} // namespace spwave::report

#endif // SPWAVE_REPORT_SOURCES_H
