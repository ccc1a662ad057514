//===- GuardedArray.h - An array that faults past its end -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_RUNTIME_CALLERS_GUARDEDARRAY_H
#define SPWAVE_TEST_RUNTIME_CALLERS_GUARDEDARRAY_H

#include <algorithm>
#include <new>
#include <span>
#include <sys/mman.h>
#include <unistd.h>

namespace spwave::test {

/// A copy of some elements, followed at once by a megabyte that is
/// inaccessible.
template <typename T> class GuardedArray {
public:
  explicit GuardedArray(std::span<const T> Elements) {
    size_t Page = getpagesize();
    Usable = (Elements.size_bytes() + Page - 1) / Page * Page;
    Mapping = mmap(nullptr, Usable + GuardBytes, PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Mapping == MAP_FAILED)
      throw std::bad_alloc();
    protect(PROT_READ | PROT_WRITE);
    void *Guard = static_cast<char *>(Mapping) + Usable;
    Data = static_cast<T *>(Guard) - Elements.size();
    std::ranges::copy(Elements, Data);
  }
  GuardedArray(const GuardedArray &) = delete;
  ~GuardedArray() { munmap(Mapping, Usable + GuardBytes); }

  T *data() const { return Data; }
  void protect(int Protection) { mprotect(Mapping, Usable, Protection); }

private:
  static constexpr size_t GuardBytes = size_t{1} << 20;

  void *Mapping;
  size_t Usable;
  T *Data;
};

} // namespace spwave::test

#endif // SPWAVE_TEST_RUNTIME_CALLERS_GUARDEDARRAY_H
