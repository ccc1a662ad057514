//===- Kernel.h - One iteration of a loop, as a function ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// All analysis is done on a kernel: a temporary function that runs one
/// iteration, given its number. It has one entry, one return and no other way
/// out. What IR cannot say is said by markers:
///
///     void kernel(inputs..., i64 iteration, carried...) {
///       i = start + step * iteration
///       State(i, carried...)
///       ...
///       ExitIf(pivot == 0)
///       ...
///       Next(carried values for the next iteration...)
///     }
///
/// Inspectors and executors are made by copying a kernel, cutting the copy down
/// and inlining it into a loop.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_KERNEL_H
#define SPWAVE_ANALYSIS_KERNEL_KERNEL_H

#include "analysis/kernel/Refusal.h"
#include "llvm/ADT/SmallVector.h"

#include "llvm/IR/Instructions.h"
#include <memory>

namespace spwave {

/// A call that means something to SpWave. None is left in its output.
class Marker : public llvm::CallInst {
public:
  enum Kind : uint8_t {
    State,  ///< The values of the original loop's header PHIs.
    Next,   ///< What each carried argument is in the next iteration.
    ExitIf, ///< The loop is left here if the operand is true.
    Check,  ///< The operand should be true. The id is a property, or Essential.
    Touch,  ///< Access number id covers [low, high) and lies in a segment.
    Edge,   ///< The operand is an iteration that conflicts with this one.
    Step,   ///< An inner loop goes round as often as the operand says.
    Work,   ///< The iteration makes so many more accesses.
    Part,   ///< A step begins. See SPWAVE_HAS_STEPS.
    Audit,  ///< Audit number id sees an element put to an AuditedUse.
    Store,  ///< An element of replayed array number id gets a value.
    Log,    ///< The executor needs a value. A pointer comes with its base.
    Branch, ///< A way of branch number id begins, or with a zero they all end.
    Inputs, ///< Ends a prologue. See Outline.h.
  };
  /// The id of a check without which no inspector is valid.
  static constexpr unsigned Essential = UINT32_MAX;
  static constexpr llvm::StringLiteral CalleeName = "spwave.marker";
  /// The kind and the id come before the values.
  static constexpr unsigned FirstValue = 2;

  Kind kind() const { return static_cast<Kind>(constant(0)); }
  unsigned id() const { return constant(1); }
  llvm::Value *value(unsigned Index) const {
    return getArgOperand(FirstValue + Index);
  }
  auto values() const { return llvm::drop_begin(args(), FirstValue); }
  /// Replaces a value by poison, so that the marker no longer keeps it alive.
  void dropValue(unsigned Index);

  static bool classof(const llvm::Value *V);

private:
  unsigned constant(unsigned Index) const;
};

enum class AuditedUse : uint8_t { Read, Fill, Reset };

/// The markers of one kind in \p F.
llvm::SmallVector<Marker *> findMarkers(llvm::Function &F, Marker::Kind Kind);

struct FunctionEraser {
  void operator()(llvm::Function *F) const;
};
/// A function that leaves its module when it goes out of scope.
using TemporaryFunction = std::unique_ptr<llvm::Function, FunctionEraser>;

/// How a carried scalar takes in values, if their grouping does not matter.
struct Reduction {
  enum Kind : uint8_t {
    Binary,    ///< By the instruction whose opcode is Code.
    Intrinsic, ///< By the minimum or maximum whose ID is Code.
    Extremum,  ///< A value replaces it if the two compare as predicate Code
               ///< says.
    Flag,      ///< Only Constant ever replaces it.
  };
  Kind What;
  unsigned Code = 0;
  llvm::Constant *Constant = nullptr;
};

/// An array of integers that decide addresses, and that the loop writes.
struct ReplayedArray {
  llvm::Value *Base;
  unsigned ElementBytes;
  bool IsSettled; ///< See SPWAVE_SETTLED.
};

struct Kernel {
  TemporaryFunction Body;
  unsigned NumInputs = 0;
  /// For each carried argument, the input that is its first value.
  llvm::SmallVector<unsigned> Starts;
  /// Source names of the arguments. Each may be empty.
  llvm::SmallVector<std::string> Names;
  /// The State marker ends with three values for each promoted scalar. See
  /// transforms/normalize/Steps.h.
  unsigned NumPromoted = 0;
  /// By position among the carried arguments.
  llvm::SmallDenseMap<unsigned, Reduction> Reductions{};
  /// The loop has no indirection. The kernel then repeats the arithmetic that
  /// went before the loop, so that `n - 1` and `n` are seen to be related.
  bool Dense = false;
  /// In a dense kernel, the number of the last iteration if that is known.
  llvm::Value *Rounds = nullptr;
  /// Nothing after the loop needs a value from it, and it leaves at its end.
  bool SelfContained = false;
  /// The loop has loads that serve only the code after it. They are not in the
  /// kernel, so the last iteration may read memory that no analysis knows of.
  bool HasHiddenReads = false;
  /// In a dense kernel, the cost of one unit of spwave_call::size.
  uint64_t UnitCost = 0;
  /// The inputs by which loops count that may run either way, as
  /// `for (i = first; i != end; i += step)` does.
  llvm::SmallVector<unsigned, 2> Directions = {};
  /// For each ExitIf marker whose id is not zero, why it is there. The source
  /// has no exit in its place.
  llvm::SmallVector<Refusal, 0> Detours = {};
  /// What has been split off the body, if anything, with the same parameters.
  /// See analysis/dataflow/Replay.h.
  TemporaryFunction Replay = nullptr;
  llvm::SmallVector<ReplayedArray, 0> Replayed = {};
  /// The last so many inputs are spwave_call::supplied.
  unsigned NumSupplied = 0;

  llvm::Argument *iteration() const;
  unsigned numCarried() const { return Starts.size(); }
  llvm::Argument *carried(unsigned Index) const;
  llvm::Argument *start(unsigned Index) const;
  const Reduction &reduction(unsigned Index) const {
    return Reductions.at(Index);
  }
  bool isInput(const llvm::Value *V) const;
  /// Whether \p Base, which may be null, is the replay's log or an image.
  bool isSupplied(const llvm::Value *Base) const;
  /// The first marker of a kind, of which there must be one.
  Marker &marker(Marker::Kind Kind) const;

  /// Says why \p Exit, an ExitIf marker, keeps the loop serial.
  llvm::Error refuseExit(const Marker &Exit) const;

  /// The inputs, globals, allocas and loads that \p Pointer may be derived
  /// from.
  llvm::SmallVector<llvm::Value *, 2> rootsOf(llvm::Value *Pointer) const;
  /// The one input or global that \p Pointer is derived from, or null.
  llvm::Value *baseOf(llvm::Value *Pointer) const;
};

/// Metadata on a load whose memory the loop must not write, because other loads
/// of it have been moved or merged. It stays even if it has no uses.
constexpr llvm::StringLiteral FixedTag = "spwave.fixed";
/// Metadata on a load whose memory nothing else in the loop may touch, because
/// its value is kept in a register. It has FixedTag too.
constexpr llvm::StringLiteral PromotedTag = "spwave.promoted";
/// Metadata on a load of a replay, with the number of the array that it reads.
constexpr llvm::StringLiteral ReplayedTag = "spwave.replayed";
/// Metadata on a load that the original loop might not execute.
constexpr llvm::StringLiteral SpeculativeTag = "spwave.speculative";

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_KERNEL_H
