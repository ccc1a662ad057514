//===- Options.h - The command line ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MPITRANSPOSE_OPTIONS_H
#define MPITRANSPOSE_OPTIONS_H

#include "Transpose.h"

#include <string>

namespace mpitranspose {

constexpr const char *Usage = "usage: mpitranspose [OPTION VALUE]...";

struct Options {
  decltype(&transposeHistogram) Transpose = transposeHistogram;
  int Rows = 500'000, Columns = 250'000, RowLength = 16;
  int Block = 64, Piece = 1 << 26, Repeat = 1;
  bool Help = false;
};

/// Throws std::invalid_argument at the first bad argument.
Options parseOptions(const std::vector<std::string> &Args);

void printHelp();

} // namespace mpitranspose

#endif
