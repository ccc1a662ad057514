//===- SanitizerThread.cpp - Hides a thread -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#if __has_feature(thread_sanitizer)
#include <fcntl.h>
#include <string_view>
#include <sys/stat.h>

/// ThreadSanitizer has a thread that polls. If the runtime counted it, loops
/// that may be undone would run serially, and never be checked for races.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int stat(const char *Path,
                                                   struct stat *Status) {
  int Result = fstatat(AT_FDCWD, Path, Status, 0);
  if (Result == 0 && std::string_view(Path) == "/proc/self/task")
    --Status->st_nlink;
  return Result;
}
#endif
