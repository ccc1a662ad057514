//===- LineReader.h ---------------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Splits a text file into lines, and lines into fields separated by blanks.
// Accepts LF and CRLF line ends and a UTF-8 byte order mark.
//
//===----------------------------------------------------------------------===//

#ifndef PCG_LINEREADER_H
#define PCG_LINEREADER_H

#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pcg {

/// Why a file cannot be read.
struct ReadError : std::runtime_error {
  ReadError(const std::string &Cause, long long Line)
      : std::runtime_error(Cause), Line(Line) {}
  /// The line to blame, counted from one, or 0 for the file as a whole.
  long long Line;
};

class LineReader {
public:
  static constexpr int MaxLineLength = 65536;

  explicit LineReader(const std::string &Path);

  /// Moves to the next line. Returns false at the end of the file.
  bool nextLine();

  /// Removes and returns the line's next field, which is empty at its end.
  std::string_view nextField();

  /// The part of the line that nextField has yet to return.
  std::string_view rest() const { return Rest; }
  long long line() const { return Line; }

  [[noreturn]] void fail(const std::string &Cause) const {
    throw ReadError(Cause, Line);
  }

private:
  void skipBlanks();

  std::ifstream In;
  std::vector<char> Buffer;
  std::string_view Rest;
  long long Line = 0;
};

/// Makes text from a file short and printable enough for a message.
std::string quote(std::string_view Text);

} // namespace pcg

#endif // PCG_LINEREADER_H
