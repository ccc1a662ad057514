//===- Pages.h - Memory, and the ways in which it can change --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_RUNTIME_CALLERS_PAGES_H
#define SPWAVE_TEST_RUNTIME_CALLERS_PAGES_H

#include <functional>
#include <ostream>
#include <span>
#include <sys/mman.h>
#include <vector>

namespace spwave::test {

/// A readable and writable mapping of whole pages.
class Pages {
public:
  /// Private anonymous memory within static data, where it can be watched.
  explicit Pages(size_t Count);
  /// The same, with a copy of \p Contents.
  explicit Pages(const std::vector<int> &Contents);
  /// Memory that is mapped wherever the kernel likes.
  Pages(size_t Count, int Flags, int File = -1);
  Pages(const Pages &) = delete;
  ~Pages();

  std::span<int> all() const { return All; }
  std::span<int> part(size_t First, size_t Count = 1) const;

private:
  std::span<int> All;
  bool IsStatic = false;
};

/// A way to fill whole pages of private anonymous memory with zeros.
struct Eraser {
  const char *Name;
  void (*Erase)(std::span<int> Target);
};

inline std::ostream &operator<<(std::ostream &Out, const Eraser &E) {
  return Out << E.Name;
}

std::vector<Eraser> allErasers();

/// Moves the pages of \p From, without touching them, to replace \p To.
void movePages(std::span<int> From, std::span<int> To);

/// Returns the descriptor of a nameless file of \p Count pages of zeros.
int makeFile(size_t Count);

/// What \p Check returns in a forked child. False if the child crashes.
bool holdsInChild(const std::function<bool()> &Check);

} // namespace spwave::test

#endif // SPWAVE_TEST_RUNTIME_CALLERS_PAGES_H
