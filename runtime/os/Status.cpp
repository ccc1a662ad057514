//===- Status.cpp - What /proc says of a thread ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Status.h"
#include "runtime/os/Host.h"
#include <array>
#include <cstdio>
#include <cstdlib>

using namespace spwave::rt;

void spwave::rt::readStatus(pid_t Thread,
                            std::initializer_list<StatusField> Fields) {
  int Errno = errno;
  std::array<char, 128> Text = {"/proc/thread-self/status"};
  if (Thread)
    std::snprintf(Text.data(), Text.size(), "/proc/self/task/%d/status",
                  Thread);
  if (std::FILE *Status = std::fopen(Text.data(), "re")) {
    while (std::fgets(Text.data(), Text.size(), Status))
      for (auto [Key, Value, Radix] : Fields)
        if (std::string_view(Text.data()).starts_with(Key))
          Value = std::strtoull(Text.data() + Key.size(), nullptr, Radix);
    std::fclose(Status);
  }
  errno = Errno;
}

bool spwave::rt::mayHavePinnedPages() {
  std::optional<uint64_t> Pinned;
  readStatus(0, {{"VmPin:", Pinned}});
  return Pinned != 0U;
}
