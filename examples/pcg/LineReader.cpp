//===- LineReader.cpp -----------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads lines into a fixed buffer, so that an endless line costs no memory.
//
//===----------------------------------------------------------------------===//

#include "LineReader.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

using namespace pcg;

static constexpr std::string_view Blanks = " \t\r\n";

LineReader::LineReader(const std::string &Path)
    : In(Path, std::ios::binary), Buffer(MaxLineLength + 1) {
  if (!In)
    fail(std::string("cannot open: ") + std::strerror(errno));
}

bool LineReader::nextLine() {
  In.getline(Buffer.data(), MaxLineLength + 1);
  if (In.bad())
    fail(std::string("cannot read: ") + std::strerror(errno));
  if (In.gcount() == 0)
    return false;
  ++Line;
  if (In.fail())
    fail("line is longer than " + std::to_string(MaxLineLength) + " bytes");

  // The count includes the newline, if there was one.
  Rest = std::string_view(Buffer.data(), In.gcount() - (In.eof() ? 0 : 1));
  if (Line == 1 && Rest.substr(0, 3) == "\xEF\xBB\xBF")
    Rest.remove_prefix(3);
  skipBlanks();
  if (Rest.find_first_not_of(Blanks, Rest.find('\r')) != Rest.npos ||
      Rest.find('\0') != Rest.npos)
    fail("not plain text: unpack a compressed file, or save it as UTF-8 with "
         "LF or CRLF line ends");
  return true;
}

std::string_view LineReader::nextField() {
  std::string_view Field = Rest.substr(0, Rest.find_first_of(Blanks));
  Rest.remove_prefix(Field.size());
  skipBlanks();
  return Field;
}

void LineReader::skipBlanks() {
  Rest.remove_prefix(std::min(Rest.find_first_not_of(Blanks), Rest.size()));
}

std::string pcg::quote(std::string_view Text) {
  constexpr size_t MaxShown = 40;
  std::string Out = "'";
  for (unsigned char C : Text.substr(0, MaxShown)) {
    char Shown[5];
    std::snprintf(Shown, sizeof(Shown), C >= ' ' && C <= '~' ? "%c" : "\\x%02X",
                  C);
    Out += Shown;
  }
  return Out + (Text.size() > MaxShown ? "...'" : "'");
}
