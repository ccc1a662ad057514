//===- Dispatcher.cpp - Hands out the tasks of a schedule -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/executor/Dispatcher.h"

using namespace spwave::rt;

Dispatcher::Dispatcher(const Schedule &Plan, Pace Pieces)
    : Plan(Plan), Counters(Plan.threads() + 1), Queues(Plan.threads()) {
  for (TaskQueue &Queue : Queues) {
    Queue.Thread = &Queue - Queues.data();
    const std::vector<Schedule::Task> &Own = Plan.TasksByThread[Queue.Thread];
    Queue.Next = Own.data();
    Queue.End = Own.data() + Own.size();
    Queue.Pieces = Pieces;
  }
}

unsigned Dispatcher::run(Server Serve, unsigned MaxThreads, Sequel Next) {
  Stopping = false;
  Unattended = 0;
  for (TaskQueue &Queue : Queues)
    Unattended += !(Queue.Attended = Queue.Finished);
  return onEachThread(
      [&](unsigned Thread, unsigned Size) { work(Serve, Thread, Size); },
      MaxThreads, Next);
}

void Dispatcher::attend(TaskQueue &Queue) {
  if (!Queue.Attended.exchange(true))
    --Unattended;
}

/// Returns whether \p Queue is finished.
bool Dispatcher::serve(Server Serve, TaskQueue &Queue, bool AsGuest) {
  if (Queue.Taken.exchange(true, std::memory_order_acquire))
    return false;
  Queue.IsGuest = AsGuest;
  // A guest that steals has taken all of these tasks already.
  Queue.Finished |=
      AsGuest && Plan.Progress == Schedule::Stealing && !Queue.Started;
  Queue.Started = true;
  if (!Queue.Finished)
    Serve(Queue.Thread);
  bool Finished = Queue.Finished;
  Queue.Taken.store(false, std::memory_order_release);
  return Finished;
}

void Dispatcher::work(Server Serve, unsigned Thread, unsigned TeamSize) {
  if (Thread >= Queues.size())
    return;
  attend(Queues[Thread]);
  bool IsDone = false;
  for (Waiter Turn; !Stopping;) {
    IsDone = IsDone || serve(Serve, Queues[Thread], /*AsGuest=*/false);
    if (IsDone || Plan.Progress != Schedule::Stealing)
      for (size_t Step = 1; Step < Queues.size() && Unattended; ++Step)
        if (TaskQueue &Other = Queues[(Thread + Step) % Queues.size()];
            !Other.Attended && serve(Serve, Other, /*AsGuest=*/true))
          attend(Other);
    if (IsDone && !Unattended)
      return;
    if (TeamSize > 1 && Turn.pause())
      mustStop();
  }
}

bool Dispatcher::mustStop() {
  if (isInterrupted())
    Stopping = true;
  return Stopping;
}

/// Returns false if the executor must return instead.
bool Dispatcher::await(TaskQueue &Queue, Schedule::Wait Wait) {
  if (Queue.Seen.Counter == Wait.Counter && Queue.Seen.Value >= Wait.Value)
    return true;
  const std::atomic<uint32_t> &Progress = Counters[Wait.Counter].Value;
  uint32_t Value = 0;
  for (Waiter Turn;
       (Value = Progress.load(std::memory_order_acquire)) < Wait.Value;) {
    if (Queue.IsGuest || (Queue.HasWaitedLong && Unattended))
      return false;
    if (Turn.pause()) {
      Queue.HasWaitedLong = true;
      if (mustStop())
        return false;
    }
  }
  Queue.Seen = {Wait.Counter, Value};
  return true;
}

/// Signals the end of the queue's task, and returns its next.
const Schedule::Task *Dispatcher::advance(TaskQueue &Queue) {
  if (const Schedule::Task *Ended = Queue.Running) {
    std::atomic<uint32_t> &Progress = Counters[Ended->Counter].Value;
    orderStreamingStores();
    // A plain store lets the thread go on while others hold the cache line.
    if (Plan.Progress == Schedule::SharedCounter)
      Progress.fetch_add(1, std::memory_order_release);
    else
      Progress.store(++Queue.Done, std::memory_order_release);
    if (Plan.BandSize && Ended->End % Plan.BandSize == 0)
      Queue.Unfolded = Ended->End / Plan.BandSize - 1;
  }
  return Queue.Running = Queue.Next == Queue.End ? nullptr : Queue.Next++;
}

const Schedule::Task *Dispatcher::steal(TaskQueue &Queue) {
  for (; Queue.Emptied < Plan.threads(); ++Queue.Emptied) {
    unsigned Owner = (Queue.Thread + Queue.Emptied) % Plan.threads();
    uint32_t Taken =
        Counters[Owner].Value.fetch_add(1, std::memory_order_relaxed);
    if (Taken < Plan.TasksByThread[Owner].size())
      return Queue.Running = &Plan.TasksByThread[Owner][Taken];
  }
  return Queue.Running = nullptr;
}

const spwave_task *Dispatcher::nextTask(unsigned Thread, Folder Fold) {
  TaskQueue &Queue = Queues[Thread];
  Schedule::Task &Rest = Queue.Rest;
  if (Rest.Begin == Rest.End && Rest.WaitBegin == Rest.WaitEnd &&
      !Queue.Unfolded)
    if (const Schedule::Task *Task =
            Plan.Progress == Schedule::Stealing ? steal(Queue) : advance(Queue))
      Rest = *Task;
  if (std::optional<uint32_t> Band = Queue.Unfolded) {
    if (!await(Queue, {Plan.threads(), *Band}))
      return nullptr;
    Fold(*Band);
    orderStreamingStores();
    Counters.back().Value.store(*Band + 1, std::memory_order_release);
    Queue.Unfolded.reset();
  }
  Queue.Finished = !Queue.Running;
  if (Queue.Finished)
    return nullptr;
  for (; Rest.WaitBegin < Rest.WaitEnd; ++Rest.WaitBegin)
    if (!await(Queue, Plan.Waits[Rest.WaitBegin]))
      return nullptr;
  uint32_t Size = std::min(Rest.End - Rest.Begin, Queue.Pieces.size());
  if ((Queue.Pieces.isDue(Size) ? mustStop() : Stopping.load()) ||
      (Queue.IsGuest && Queue.Attended && Size))
    return nullptr;
  const uint32_t *First = Plan.Order.get() + Rest.Begin;
  Rest.Begin += Size;
  Queue.Piece = {First, First + Size, 0, Rest.IsShared};
  return &Queue.Piece;
}
