//===- Promises.cpp - Memory that the user says is fixed ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/validation/Promises.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/support/Limits.h"
#include <algorithm>
#include <cstdio>

using namespace spwave::rt;

RangeList PromiseSet::unfixedSince(uint64_t Then) const {
  RangeSet Fixed;
  for (const Promise &P : InForce)
    if (P.Number <= Then && P.Addresses.size() > 0)
      Fixed.insert(P.Addresses);
  return subtract({{0, INT64_MAX}}, Fixed.list());
}

/// Returns nothing for memory that is not there.
static std::optional<Digest> contentsOf(Range Addresses) {
  if (Addresses.size() > 0 && !isReadable(Addresses.Low, Addresses.High) &&
      canProbe())
    return std::nullopt;
  return digest(reinterpret_cast<const char *>(Addresses.Low),
                Addresses.size());
}

static void warnOfBreach(const std::string &Name, const char *How) {
  std::fprintf(stderr, "spwave: warning: the promise on %s is broken: %s\n",
               Name.c_str(), How);
}

void Promises::begin(const void *Start, size_t Bytes, const char *Name) {
  auto Low = reinterpret_cast<int64_t>(Start);
  // A negative count promises nothing.
  bool Sane = Low >= 0 && Low <= MaxOffset && Bytes <= MaxOffset;
  Range Addresses = {Low, Sane ? Low + static_cast<int64_t>(Bytes) : Low};
  Made.InForce.push_back({Addresses, ++Made.Latest});
  if (!Checks) {
    ++Count;
    return;
  }
  try {
    Proofs.push_back({Name ? Name : "an unnamed array",
                      Sane ? contentsOf(Addresses) : std::nullopt});
  } catch (const std::bad_alloc &) {
    Made.InForce.pop_back();
    throw;
  }
  if (!Proofs.back().Contents)
    warnOfBreach(Proofs.back().Name, "it covers memory that is not there");
}

void Promises::end(const void *Start) noexcept {
  auto Found = std::find_if(
      Made.InForce.rbegin(), Made.InForce.rend(), [&](const auto &P) {
        return P.Addresses.Low == reinterpret_cast<int64_t>(Start);
      });
  if (Found == Made.InForce.rend()) {
    if (Checks)
      std::fprintf(
          stderr, "spwave: warning: spwave_unfix(%p) ends no promise\n", Start);
    return;
  }
  ptrdiff_t Index = Made.InForce.rend() - Found - 1;
  if (Checks) {
    check(Index);
    Proofs.erase(Proofs.begin() + Index);
  } else {
    --Count;
  }
  Made.InForce.erase(Made.InForce.begin() + Index);
}

void Promises::check(size_t Index) noexcept {
  Evidence &Proof = Proofs[Index];
  if (!Proof.Contents)
    return;
  std::optional<Digest> Now = contentsOf(Made.InForce[Index].Addresses);
  if (Now == Proof.Contents)
    return;
  Proof.Contents.reset();
  warnOfBreach(Proof.Name,
               Now ? "its contents have changed" : "its memory has been freed");
}

void Promises::check() noexcept {
  for (size_t Index = 0; Index < Proofs.size(); ++Index)
    check(Index);
}
