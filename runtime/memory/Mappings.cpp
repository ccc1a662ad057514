//===- Mappings.cpp - What the process has mapped where -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/memory/Mappings.h"
#include "runtime/memory/PageTracker.h"
#include "runtime/support/SerialReason.h"
#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utility>

using namespace spwave::rt;

// The interface of Linux 6.11, which older headers lack.
namespace {
enum QueryFlag : uint8_t {
  MayRead = 1 << 0,
  MayWrite = 1 << 1,
  IsShared = 1 << 3,
  OrNext = 1 << 4,
  HasFile = 1 << 5,
};

struct QueryRequest {
  uint64_t Size = sizeof(QueryRequest), Flags, Address;
  uint64_t Start = 0, End = 0, Rights = 0, PageBytes = 0, Offset = 0, Inode = 0;
  uint32_t Major = 0, Minor = 0, NameBytes = 0, BuildIdBytes = 0;
  uint64_t Name = 0, BuildId = 0;
};

constexpr unsigned long MapsQuery = _IOWR('f', 17, QueryRequest);
} // namespace

Mappings::~Mappings() {
  if (Descriptor >= 0)
    close(Descriptor);
}

int Mappings::descriptor() {
  if (Descriptor < 0)
    Descriptor =
        open(AsksOwnThread ? "/proc/thread-self/maps" : "/proc/self/maps",
             O_RDONLY | O_CLOEXEC | O_NOCTTY);
  if (Descriptor < 0)
    throw GiveUp(SerialReason::MappingsRefused);
  return Descriptor;
}

std::optional<std::string_view> Mappings::readLine() {
  size_t End = 0;
  while ((End = Text.find('\n', Consumed)) == std::string::npos) {
    // The kernel's time goes with the lines that it is asked for.
    std::array<char, 1024> Part;
    long Bytes = read(descriptor(), Part.data(), Part.size());
    if (Bytes == 0 && Text.ends_with('\n'))
      return std::nullopt;
    // The process's file is empty once its main thread has ended. It comes
    // first because qemu-user emulates no other.
    if (Bytes <= 0 && Text.empty() && !std::exchange(AsksOwnThread, true)) {
      close(std::exchange(Descriptor, -1));
      continue;
    }
    if (Bytes <= 0)
      throw GiveUp(SerialReason::MappingsRefused);
    Text.append(Part.data(), Bytes);
  }
  std::string_view Line(&Text[Consumed], End - Consumed);
  Consumed = End + 1;
  return Line;
}

/// Takes the text up to \p Separator, and that too, from the start of \p Line.
static std::string_view takeField(std::string_view &Line, char Separator) {
  std::string_view Field = Line.substr(0, Line.find(Separator));
  Line.remove_prefix(std::min(Field.size() + 1, Line.size()));
  return Field;
}

static uint64_t takeNumber(std::string_view &Line, char Separator,
                           int Radix = 16) {
  std::string_view Field = takeField(Line, Separator);
  uint64_t Number = 0;
  if (std::from_chars(Field.data(), Field.data() + Field.size(), Number, Radix)
          .ec != std::errc())
    throw GiveUp(SerialReason::MappingsRefused);
  return Number;
}

/// Leaves only the name in \p Line. Returns nothing for the kernel's own page.
static std::optional<Mapping> parse(std::string_view &Line) {
  Mapping M;
  M.Addresses.Low = static_cast<int64_t>(takeNumber(Line, '-'));
  M.Addresses.High = static_cast<int64_t>(takeNumber(Line, ' '));
  std::string_view Rights = takeField(Line, ' ');
  M.Shared = Rights.ends_with('s');
  M.Readable = Rights.starts_with('r');
  M.Writable = Rights.starts_with("rw");
  M.Offset = takeNumber(Line, ' ');
  M.File.Major = takeNumber(Line, ':');
  M.File.Minor = takeNumber(Line, ' ');
  M.File.Inode = takeNumber(Line, ' ', 10);
  Line.remove_prefix(std::min(Line.find_first_not_of(' '), Line.size()));
  return M.Addresses.High > 0 ? std::optional(M) : std::nullopt;
}

void Mappings::forEach(
    const std::function<void(const Mapping &, std::string_view)> &Visit) {
  Mappings All;
  while (std::optional<std::string_view> Line = All.readLine())
    if (std::optional<Mapping> M = parse(*Line))
      Visit(*M, *Line);
}

static bool isOfKind(const Mapping &M, Mappings::Kind Wanted) {
  return Wanted == Mappings::Kind::Any ||
         (Wanted == Mappings::Kind::OfFile ? M.hasFile() : M.Shared);
}

std::optional<Mapping> Mappings::search(int64_t Address, Kind Wanted) {
  auto EndOf = [](const Mapping &M) { return M.Addresses.High; };
  auto Known = std::find_if(
      std::ranges::upper_bound(Parsed, Address, {}, EndOf), Parsed.end(),
      [&](const Mapping &M) { return isOfKind(M, Wanted); });
  if (Known != Parsed.end())
    return *Known;
  while (std::optional<std::string_view> Line = readLine())
    if (std::optional<Mapping> M = parse(*Line)) {
      Parsed.push_back(*M);
      if (EndOf(*M) > Address && isOfKind(*M, Wanted))
        return M;
    }
  return std::nullopt;
}

/// Returns whether the kernel has answered.
bool Mappings::query(int64_t Address, Kind Wanted,
                     std::optional<Mapping> &Answer) {
  QueryRequest Request = {
      .Flags = OrNext | (Wanted == Kind::OfFile ? uint64_t{HasFile} : 0) |
               (Wanted == Kind::Shared ? uint64_t{IsShared} : 0),
      .Address = static_cast<uint64_t>(std::max<int64_t>(Address, 0))};
  int Error = 0;
  auto Ask = [&](int File) {
    Error = ioctl(File, MapsQuery, &Request) == 0 ? 0 : errno;
  };
  if (!withKeptMaps(Ask))
    Ask(descriptor());
  // A filter may refuse with any number. So "none" is believed only from a
  // kernel that has found something before.
  if (Error)
    return Error == ENOENT && Latest;
  Answer = Latest = {
      {static_cast<int64_t>(Request.Start), static_cast<int64_t>(Request.End)},
      {Request.Major, Request.Minor, Request.Inode},
      Request.Offset,
      (Request.Rights & IsShared) != 0,
      (Request.Rights & MayRead) != 0,
      (Request.Rights & MayWrite) != 0};
  return true;
}

std::optional<Mapping> Mappings::next(int64_t Address, Kind Wanted) {
  if (Latest && Latest->Addresses.Low <= Address &&
      Address < Latest->Addresses.High && isOfKind(*Latest, Wanted))
    return Latest;
  std::optional<Mapping> Answer;
  CanQuery = CanQuery && query(Address, Wanted, Answer);
  return CanQuery ? Answer : search(Address, Wanted);
}
