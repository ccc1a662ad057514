//===- Allocations.cpp - Memory that the program does not map itself ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/memory/Allocations.h"
#include <algorithm>
#include <link.h>
#include <new>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

using namespace spwave::rt;

// The layouts of glibc's malloc.
namespace {
struct ChunkHeader {
  uint64_t Lead; ///< From the start of the mapping to this header.
  uint64_t SizeAndFlags;
};

/// At the start of each of an arena's heaps.
struct HeapHeader {
  uint64_t Arena, Previous, Bytes, AccessibleBytes;
};

constexpr uint64_t ChunkFlags = 7, ChunkIsMapped = 2;
constexpr int64_t HeapAlignment = int64_t{64} << 20;
} // namespace

RangeList spwave::rt::findStaticData() {
  RangeSet Segments;
  auto Visit = [](dl_phdr_info *Object, size_t, void *Into) {
    int64_t Page = getpagesize();
    try {
      for (int Index = 0; Index < Object->dlpi_phnum; ++Index) {
        const auto &Segment = Object->dlpi_phdr[Index];
        auto Low = static_cast<int64_t>(Object->dlpi_addr + Segment.p_vaddr);
        int64_t High = Low + static_cast<int64_t>(Segment.p_memsz);
        if (Segment.p_type == PT_LOAD && (Segment.p_flags & PF_W))
          static_cast<RangeSet *>(Into)->insert(
              Range{Low & -Page, (High + Page - 1) & -Page});
      }
      return 0;
    } catch (const std::bad_alloc &) {
      return 1; // No exception may pass the loader.
    }
  };
  if (dl_iterate_phdr(Visit, &Segments) != 0)
    throw std::bad_alloc();
  return Segments.list();
}

/// Reads memory that may be anybody's, or be unmapped meanwhile. An absent page
/// stays absent. Gives zeros for what it cannot read.
template <typename Header> static Header peekAt(int64_t Address) {
  Header Result = {};
  unsigned char Resident = 0;
  iovec To = {&Result, sizeof Result};
  iovec From = {reinterpret_cast<void *>(Address), sizeof Result};
  // A sanitizer would check the C library's wrappers.
  if (syscall(SYS_mincore, Address & -getpagesize(), 1L, &Resident) != 0 ||
      !(Resident & 1) ||
      syscall(SYS_process_vm_readv, gettid(), &To, 1L, &From, 1L, 0L) !=
          sizeof Result)
    return {};
  return Result;
}

/// The used part of the arena's heap that holds \p Address.
static std::optional<Range> findArenaHeap(int64_t Address, Range Area) {
  int64_t Start = Address & -HeapAlignment;
  if (Start < Area.Low)
    return std::nullopt;
  auto Heap = peekAt<HeapHeader>(Start);
  // The arena itself follows the header of its first heap.
  uint64_t Offset = Heap.Arena % HeapAlignment;
  bool IsFirst = Heap.Arena - Offset == static_cast<uint64_t>(Start);
  if (Offset < sizeof Heap || Offset > 2 * sizeof Heap ||
      IsFirst != (Heap.Previous == 0) || Heap.Previous % HeapAlignment != 0 ||
      (Heap.Bytes | Heap.AccessibleBytes) % getpagesize() != 0 ||
      Heap.Bytes > Heap.AccessibleBytes ||
      Heap.AccessibleBytes > HeapAlignment ||
      Heap.Bytes <= static_cast<uint64_t>(Address - Start))
    return std::nullopt;
  return Range{Start, Start + static_cast<int64_t>(Heap.Bytes)};
}

/// The size of the mapping at \p Start, if the header of a mapped chunk lies
/// \p Lead bytes into it. Otherwise 0.
static int64_t readMappedBytes(int64_t Start, int64_t Lead) {
  constexpr uint64_t MaxBytes = uint64_t{1} << 48;
  auto Header = peekAt<ChunkHeader>(Start + Lead);
  uint64_t Bytes = Lead + (Header.SizeAndFlags & ~ChunkFlags);
  if (Header.Lead != static_cast<uint64_t>(Lead) ||
      (Header.SizeAndFlags & ChunkFlags) != ChunkIsMapped ||
      Header.SizeAndFlags > MaxBytes || Bytes % getpagesize() != 0)
    return 0;
  return static_cast<int64_t>(Bytes);
}

/// The mapping of the chunk that starts at \p Start.
static std::optional<Range> findChunkAt(int64_t Start) {
  int64_t Bytes = readMappedBytes(Start, 0);
  if (Bytes == 0)
    return std::nullopt;
  // An aligned chunk has a second header before its data, and realloc keeps
  // only that one up to date.
  constexpr int64_t HeaderBytes = sizeof(ChunkHeader);
  for (int64_t Alignment = 4 * HeaderBytes; Alignment < Bytes; Alignment *= 2) {
    int64_t Data = (Start + Alignment) & -Alignment;
    if (int64_t Current = readMappedBytes(Start, Data - HeaderBytes - Start))
      return Range{Start, Start + Current};
  }
  return Range{Start, Start + Bytes};
}

namespace {
/// Finds the chunks that hold ascending pages, by looking back from each.
class ChunkSearch {
public:
  explicit ChunkSearch(const RangeList &Pages) {
    for (Range R : Pages)
      Budget += 4 * R.size();
  }

  /// The chunk within \p Area that holds the page at \p Address.
  std::optional<Range> find(int64_t Address, Range Area) {
    int64_t Page = getpagesize(),
            Lowest = std::max({Searched, Area.Low, Address - Budget});
    Searched = Address + Page;
    for (int64_t Start = Address; Start >= Lowest; Start -= Page) {
      if (std::optional<Range> Chunk = findChunkAt(Start))
        return Address < Chunk->High && Chunk->High <= Area.High ? Chunk
                                                                 : std::nullopt;
      Budget = std::max<int64_t>(Budget - Page, 0);
    }
    return std::nullopt;
  }

private:
  /// How far it may look in all. A page costs about as much as hashing a few.
  int64_t Budget = int64_t{4} << 20;
  int64_t Searched = 0; ///< No page below this is read again.
};
} // namespace

Allocations spwave::rt::findAllocations(const RangeList &Pages,
                                        const RangeList &Anonymous,
                                        const RangeList &Fixed) {
  RangeList Wanted = intersect(Pages, Anonymous), Chunks;
  RangeSet Parts;
  Parts.insert(intersect(Wanted, Fixed));
  ChunkSearch Search(Wanted);
  Range Latest = {0, 0};
  bool IsChunk = false;
  for (Range Rest : subtract(Wanted, Fixed)) {
    Range Area =
        *std::ranges::upper_bound(Anonymous, Rest.Low, {}, &Range::High);
    // Neighbouring allocations may share a range.
    for (; Rest.Low < Rest.High; Rest.Low = Latest.High) {
      if (Rest.Low >= Latest.High) {
        std::optional<Range> Found = findArenaHeap(Rest.Low, Area);
        bool IsArena = Found.has_value();
        if (!IsArena)
          Found = Search.find(Rest.Low, Area);
        if (!Found)
          break;
        Latest = *Found;
        IsChunk = !IsArena;
        if (IsChunk)
          Chunks.push_back(Latest);
      }
      if (!IsChunk)
        Parts.insert(Range{Rest.Low, std::min(Rest.High, Latest.High)});
    }
  }
  return {Parts.list(), Chunks};
}
