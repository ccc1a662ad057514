//===- HandLoop.h - The ABI's protocol, written by hand -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Does by hand what the pass emits, using nothing of the runtime but abi.h. A
/// subclass gives a loop's body and the slice of it that computes addresses.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_RUNTIME_CALLERS_HANDLOOP_H
#define SPWAVE_TEST_RUNTIME_CALLERS_HANDLOOP_H

#include "runtime/abi.h"
#include <atomic>
#include <vector>

namespace spwave::test {

/// Receives the accesses of a slice, for either inspector.
class Inspector {
public:
  virtual ~Inspector() = default;

  /// Notes an access to \p Count elements.
  template <typename T>
  void touch(uint32_t Access, const T *Address, size_t Count = 1,
             int64_t Segment = 0) {
    auto Low = reinterpret_cast<uintptr_t>(Address);
    note(Access, {Low, Low + Count * sizeof(T)}, Segment);
  }

  /// Reads index data, or ends the inspection if that might fault.
  template <typename T> T load(uint32_t Access, const T *Address) {
    touch(Access, Address);
    return *Address;
  }

  virtual bool isDirect() const { return false; }
  /// Notes that the current iteration conflicts with \p Other.
  virtual void edge(uint64_t /*Other*/) {}
  virtual void refute(uint32_t /*Property*/) {}
  /// Ends the inspection.
  [[noreturn]] static void stop(spwave_verdict Verdict);

private:
  virtual void note(uint32_t Access, spwave_range Bytes, int64_t Segment) = 0;
};

/// Describes an access to elements of type \p T.
template <typename T>
constexpr spwave_access access(spwave_role Role, uint32_t Array,
                               uint32_t Stage = 0, uint32_t Flags = 0) {
  return {Role, Array, sizeof(T), Flags, Stage, 0, 0, 0, 0};
}

class HandLoop {
public:
  HandLoop(const char *Name, std::vector<spwave_access> Accesses,
           uint32_t Flags = 0);
  HandLoop(const HandLoop &) = delete;
  virtual ~HandLoop() = default;

  /// Runs the loop as transformed code would.
  void run();
  /// Runs the original loop and nothing else.
  void runOriginal() { original(0); }
  /// The arguments of a call. They last until the next.
  spwave_call arguments();

  spwave_loop_info Info = {};
  std::vector<spwave_access> Accesses;
  spwave_loop OwnDescriptor = {1, &Info, 0, nullptr, nullptr};
  /// Objects that share a descriptor are callers of one loop.
  spwave_loop *Descriptor = &OwnDescriptor;
  uint64_t Trips = 0;
  std::vector<uint64_t> Scalars;

  std::atomic<unsigned> Inspections = 0;
  unsigned Started = 0;   ///< Calls that the executor began.
  unsigned Completed = 0; ///< Those of them that it did not roll back.

protected:
  virtual std::vector<const void *> bases() const = 0;
  virtual void slice(Inspector &In, uint64_t I) const = 0;
  /// Runs one iteration. Returns false if it leaves the loop.
  virtual bool body(uint64_t I) = 0;
  /// Runs one iteration in the executor. Returns false to roll back the call.
  virtual bool execute(spwave_worker * /*Worker*/, uint64_t I) {
    return body(I);
  }
  virtual void resume() {}

  spwave_call Call = {};

private:
  static uint32_t inspect(const spwave_call *Call, spwave_inspection *Findings,
                          uint64_t Begin, uint64_t End);
  static void trace(const spwave_call *Call, spwave_tracer *Tracer, uint64_t I);
  static void commit(const spwave_call *Call);
  static void executor(const spwave_call *Call, spwave_worker *Worker);
  void original(uint64_t First);

  std::vector<uintptr_t> Bases;
  uint64_t ResumeAt = 0;
  std::atomic<bool> HasStarted = false;
};

} // namespace spwave::test

#endif // SPWAVE_TEST_RUNTIME_CALLERS_HANDLOOP_H
