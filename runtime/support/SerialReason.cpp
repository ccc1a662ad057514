//===- SerialReason.cpp - Why a call ran the original loop ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/support/SerialReason.h"

const char *spwave::rt::describe(SerialReason Reason) {
  switch (Reason) {
  case SerialReason::None:
    break;
  case SerialReason::Requested:
    return "SPWAVE_SCHEDULE is serial";
  case SerialReason::TooShort:
    return "the loop is too short to gain from threads";
  case SerialReason::WarmingUp:
    return "the loop has not yet run long enough to repay an inspection";
  case SerialReason::Untried:
    return "the loop has not yet run long enough to repay a trial on threads";
  case SerialReason::Planning:
    return "a schedule was being made on another core";
  case SerialReason::NewPattern:
    return "the pattern has changed, and it is too soon to inspect again";
  case SerialReason::NewValues:
    return "the packed values have changed, and it is too soon to pack again";
  case SerialReason::SerialFaster:
    return "the serial loop is faster";
  case SerialReason::Remeasuring:
    return "the serial loop was being timed for comparison";
  case SerialReason::Trifle:
    return "when it ran, such loops had taken too little of the program's time "
           "to start threads for";
  case SerialReason::Contended:
    return "other processes or threads are using the cores";
  case SerialReason::Interrupted:
    return "a signal arrived, and the parallel call could not wait for its "
           "handler";
  case SerialReason::IndexOverwritten:
    return "the loop may overwrite its own indices, bounds or pointers, or "
           "overlaps a sum or count that it keeps in memory";
  case SerialReason::Unreadable:
    return "inspection would read memory that is not readable";
  case SerialReason::ProbeRefused:
    return "the kernel will not say which memory is readable";
  case SerialReason::EarlyExit:
    return "the loop leaves by an early exit";
  case SerialReason::OverLimit:
    return "the loop is too large or too scattered to inspect";
  case SerialReason::TooWide:
    return "the loop uses so little of a large array that to save or copy it "
           "would take longer than the loop";
  case SerialReason::SlowInspection:
    return "an inspection takes far longer than the loop, and was given up";
  case SerialReason::WildIndices:
    return "too many of the loop's indices point outside readable memory";
  case SerialReason::OutOfMemory:
    return "memory ran out";
  case SerialReason::NoThreads:
    return "the limits on the process leave no room for threads";
  case SerialReason::ThreadEnding:
    return "its thread or the process was ending";
  case SerialReason::TrapsEnabled:
    return "floating-point traps are enabled";
  case SerialReason::Overflow:
    return "an index wraps around, or starts from an unexpected value";
  case SerialReason::ScratchInUse:
    return "a work array is not clean on entry, or is not left so";
  case SerialReason::Unsettled:
    return "the loop changes indices that one of its innermost loops has read";
  case SerialReason::NotPrivate:
    return "an iteration may read what another has left in a work array, or "
           "leave there what the last does not overwrite";
  case SerialReason::RowsConflict:
    return "two rows of an array that the loop writes share elements";
  case SerialReason::TouchesErrno:
    return "the addresses that the loop may use include errno's";
  case SerialReason::RolledBack:
    return "an iteration left the loop early or left a work array dirty, so "
           "the parallel run was undone";
  case SerialReason::Overlap:
    return "an array that the loop writes may overlap another";
  case SerialReason::Subscripts:
    return "a subscript wraps around, or may run into the next row";
  case SerialReason::TooNarrow:
    return "there are too few rows or threads to share the work";
  case SerialReason::HistogramRefused:
    return "the counts or cursors are spread too widely for private copies, "
           "or overlap another array, or an iteration left the loop early";
  case SerialReason::TallyRefused:
    return "an array of sums may overlap another array, so the original loop "
           "took over";
  case SerialReason::SlicesOverlap:
    return "two cursors run over the same places, or one is negative";
  case SerialReason::Aliased:
    return "memory that the loop writes is mapped at a second address, which "
           "the loop may also use";
  case SerialReason::MappingsRefused:
    return "/proc/self/maps cannot be read, to rule out memory that is mapped "
           "twice";
  case SerialReason::NotAlone:
    return "the loop may have to be undone, and another thread or process may "
           "be using the elements that it would never have reached";
  case SerialReason::LongIterations:
    return "the program handles a signal, which a long or endless iteration "
           "would keep waiting";
  case SerialReason::DivertsSignal:
    return "a signal whose handler may jump would be diverted from the main "
           "thread to another";
  case SerialReason::OwnOpenMP:
    return "the program has yet to start its own OpenMP, and may first change "
           "its settings";
  case SerialReason::MayFault:
    return "the program handles faults, and the loop may cause one";
  case SerialReason::OtherHelper:
    return "the linker has kept another file's copy of a function that "
           "the loop calls, which may round otherwise; link the loop's file "
           "first, or make the function static";
  }
  return "";
}
