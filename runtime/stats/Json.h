//===- Json.h - Writes the values of the run report -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_STATS_JSON_H
#define SPWAVE_RUNTIME_STATS_JSON_H

#include "runtime/support/Clock.h"
#include <nlohmann/json.hpp>

namespace spwave::rt {

/// Text that is JSON already.
struct RawJson {
  std::string Text;
};

inline std::string toJson(const RawJson &Value) { return Value.Text; }

/// The library is given only numbers and strings. Its arrays and objects
/// allocate as they are destroyed, and so terminate if memory has run out.
template <typename T> std::string toJson(const T &Value) {
  using Json = nlohmann::json;
  if constexpr (std::ranges::range<T> &&
                !std::is_convertible_v<T, std::string>) {
    std::string Text = "[";
    for (const auto &Element : Value)
      Text.append(Text.size() == 1 ? "" : ", ").append(toJson(Element));
    return Text + ']';
  } else {
    return Json(Value).dump(-1, ' ', /*ensure_ascii=*/false,
                            Json::error_handler_t::replace);
  }
}

inline double secondsOf(Nanoseconds Time) {
  return static_cast<double>(Time) / 1e9;
}

/// An object with one member on each line.
class JsonObject {
public:
  explicit JsonObject(size_t Depth) : Indent(2 * Depth, ' ') {}

  template <typename T> void add(const char *Key, const T &Value) {
    Members.append(Members.empty() ? "" : ",").append("\n  " + Indent);
    Members.append(toJson(Key)).append(": ").append(toJson(Value));
  }
  RawJson finish() const { return {'{' + Members + '\n' + Indent + '}'}; }

private:
  std::string Indent, Members;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_STATS_JSON_H
