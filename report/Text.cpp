//===- Text.cpp - Makes names and numbers fit to show ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Text.h"

#include "analysis/kernel/Encoding.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;
using namespace spwave::report;

std::string spwave::report::printable(StringRef Text) {
  std::string Valid = validText(Text);
  std::string Shown;
  for (const UTF8 *Next = StringRef(Valid).bytes_begin(),
                  *End = Next + Valid.size();
       Next != End;) {
    const UTF8 *First = Next;
    UTF32 Point = 0;
    convertUTF8Sequence(&Next, End, &Point, strictConversion);
    if (sys::unicode::isPrintable(Point) && !sys::unicode::isFormatting(Point))
      Shown.append(First, Next);
    else
      Shown += formatv("<U+{0:X-4}>", Point).str();
  }
  return Shown;
}

std::string spwave::report::html(StringRef Text) {
  std::string Escaped;
  raw_string_ostream OS(Escaped);
  printHTMLEscaped(printable(Text), OS);
  return Escaped;
}

std::string spwave::report::counted(uint64_t Count, StringRef Noun) {
  return formatv("{0:N} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

std::string spwave::report::duration(double Seconds) {
  if (Seconds >= 1)
    return formatv("{0:F2} s", Seconds);
  if (Seconds >= 1e-3)
    return formatv("{0:F1} ms", Seconds * 1e3);
  return formatv("{0:F1} us", Seconds * 1e6);
}
