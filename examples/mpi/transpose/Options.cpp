//===- Options.cpp --------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Options.h"

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdio>
#include <stdexcept>

using namespace mpitranspose;

namespace {

struct IntegerOption {
  const char *Name, *Meaning;
  int Options::*Field;
};

} // namespace

static constexpr IntegerOption IntegerOptions[] = {
    {"--rows", "rows of the matrix", &Options::Rows},
    {"--columns", "its columns", &Options::Columns},
    {"--row-length", "the mean number of entries in a row",
     &Options::RowLength},
    {"--block", "consecutive rows that go to one rank", &Options::Block},
    {"--piece", "the most bytes in one message", &Options::Piece},
    {"--repeat", "transpositions to time", &Options::Repeat}};

void mpitranspose::printHelp() {
  std::printf(R"(%s

Transposes a random sparse matrix whose rows are dealt to the ranks in blocks.
Start it with mpiexec. Each N is from 1 to %d.

  --buffer NAME   unsorted, lists or histogram (default histogram)
)",
              Usage, INT_MAX);
  for (const IntegerOption &Option : IntegerOptions)
    std::printf("  %-14s  %s (default %d)\n",
                (Option.Name + std::string(" N")).c_str(), Option.Meaning,
                Options().*Option.Field);
  std::printf("  --help          print this text\n");
}

[[noreturn]] static void reject(const std::string &Need,
                                const std::string &Text) {
  throw std::invalid_argument(Need +
                              (Text.empty() ? "" : ", not '" + Text + "'"));
}

static auto parseBuffer(const std::string &Text) {
  if (Text == "unsorted")
    return transposeUnsorted;
  if (Text == "lists")
    return transposeLists;
  if (Text == "histogram")
    return transposeHistogram;
  reject("--buffer needs unsorted, lists or histogram", Text);
}

static int parseInteger(const std::string &Name, const std::string &Text) {
  int Value = 0;
  const char *End = Text.data() + Text.size();
  auto [Stop, Error] = std::from_chars(Text.data(), End, Value);
  if (Error != std::errc() || Stop != End || Value < 1)
    reject(Name + " needs an integer from 1 to " + std::to_string(INT_MAX),
           Text);
  return Value;
}

Options mpitranspose::parseOptions(const std::vector<std::string> &Args) {
  Options O;
  for (const std::string &Arg : Args)
    O.Help |= Arg == "--help" || Arg == "-h";
  if (O.Help)
    return O;

  for (size_t I = 0; I < Args.size(); I += 2) {
    const std::string &Name = Args[I];
    const std::string Text = I + 1 < Args.size() ? Args[I + 1] : "";
    const auto *Option =
        std::find_if(std::begin(IntegerOptions), std::end(IntegerOptions),
                     [&](const IntegerOption &X) { return Name == X.Name; });
    if (Option != std::end(IntegerOptions))
      O.*Option->Field = parseInteger(Name, Text);
    else if (Name == "--buffer")
      O.Transpose = parseBuffer(Text);
    else
      throw std::invalid_argument("unknown argument '" + Name + "'");
  }
  return O;
}
