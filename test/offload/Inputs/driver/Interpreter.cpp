//===- Interpreter.cpp - Runs a kernel ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"
#include "Arithmetic.h"

#include <cstdio>
#include <cstring>

using namespace simulator;

namespace {
struct Fault {
  Status Error;
  const char *Reason;
};

class Thread {
public:
  Thread(Launch &L, Memory &Global) : L(L), K(*L.Function), Global(Global) {}

  void start(unsigned Block, unsigned Index);
  /// Gives the barrier that stopped it, or null if it has exited.
  const Instruction *run();
  void report(const Fault &F) const;

private:
  uint8_t *locate(const Instruction &I, uint64_t Address);

  Launch &L;
  const Kernel &K;
  Memory &Global;
  std::vector<uint64_t> Slots;
  std::vector<uint8_t> Local;
  size_t Next = 0;
  bool Carry = false;
};
} // namespace

void Thread::start(unsigned Block, unsigned Index) {
  Slots = K.Slots;
  Slots[Tid] = Index;
  Slots[NTid] = L.Threads;
  Slots[CtaId] = Block;
  Slots[NCtaId] = L.Blocks;
  Local.assign(K.LocalBytes, uint8_t(Junk));
  Next = 0;
}

void Thread::report(const Fault &F) const {
  std::fprintf(stderr, "simulated GPU: %s, in thread %u of block %u: %s\n",
               F.Reason, unsigned(Slots[Tid]), unsigned(Slots[CtaId]),
               K.Text[Next - 1].c_str());
}

uint8_t *Thread::locate(const Instruction &I, uint64_t Address) {
  uint64_t Size = I.Ty.Width / 8 * I.Lanes;
  if (Address & (Size - 1))
    throw Fault{Status::MisalignedAddress, "misaligned address"};
  uint8_t *Bytes = I.In == Space::Parameter ? within(L.Arguments, Address, Size)
                   : I.In == Space::Local   ? within(Local, Address, Size)
                                            : Global.find(Address, Size);
  if (!Bytes && I.In == Space::Generic)
    Bytes = within(Local, Address - LocalWindow, Size);
  if (!Bytes)
    throw Fault{Status::IllegalAddress, "illegal address"};
  return Bytes;
}

/// Like memcpy, but with no call for the common sizes.
static void copy(void *To, const void *From, unsigned Size) {
  if (Size == 8)
    std::memcpy(To, From, 8);
  else if (Size == 4)
    std::memcpy(To, From, 4);
  else
    std::memcpy(To, From, Size);
}

const Instruction *Thread::run() {
  uint64_t *Values = Slots.data();
  for (const Instruction *Code = K.Code.data();;) {
    const Instruction &I = Code[Next++];
    if (bool(Values[I.Guard] & 1) == I.Negated)
      continue;
    auto Operand = [&](unsigned N) -> uint64_t & {
      return Values[I.Operands[N]];
    };
    unsigned Size = I.Ty.Width / 8;
    switch (I.Op) {
    case Opcode::Load: {
      uint8_t *Bytes = locate(I, Operand(I.Lanes) + Operand(I.Lanes + 1));
      for (unsigned Lane = 0; Lane < I.Lanes; ++Lane, Bytes += Size) {
        uint64_t Bits = 0;
        copy(&Bits, Bytes, Size);
        Operand(Lane) = I.Ty.extend(Bits);
      }
      break;
    }
    case Opcode::Store: {
      uint8_t *Bytes = locate(I, Operand(0) + Operand(1));
      for (unsigned Lane = 0; Lane < I.Lanes; ++Lane, Bytes += Size)
        copy(Bytes, &Operand(2 + Lane), Size);
      break;
    }
    case Opcode::Pack: {
      Type Part{uint8_t(I.Ty.Width / I.Lanes)};
      uint64_t Bits = 0;
      for (unsigned Lane = 0; Lane < I.Lanes; ++Lane)
        Bits |= Part.extend(Operand(1 + Lane)) << Lane * Part.Width;
      Operand(0) = Bits;
      break;
    }
    case Opcode::Unpack:
      for (unsigned Lane = 0; Lane < I.Lanes; ++Lane)
        Operand(Lane) = Operand(I.Lanes) >> Lane * I.Ty.Width / I.Lanes;
      break;
    case Opcode::FromLocal:
      Operand(0) = Operand(1) + LocalWindow;
      break;
    case Opcode::ToLocal:
      Operand(0) = Operand(1) - LocalWindow;
      break;
    case Opcode::Branch:
      Next = Operand(0);
      break;
    case Opcode::BranchIndexed: {
      const std::vector<uint32_t> &Table = K.Tables[Operand(1)];
      if (uint32_t(Operand(0)) >= Table.size())
        throw Fault{Status::LaunchFailed, "no such branch target"};
      Next = Values[Table[uint32_t(Operand(0))]];
      break;
    }
    case Opcode::Barrier:
      return &I;
    case Opcode::Exit:
      return nullptr;
    case Opcode::Trap:
      throw Fault{Status::LaunchFailed, "trap"};
    default:
      Operand(0) = compute(I, Values, Carry);
    }
  }
}

static Status runBlock(std::vector<Thread> &Threads) {
  const Instruction *Barrier = nullptr;
  do {
    for (size_t Index = Threads.size(); Index--;) {
      try {
        const Instruction *Reached = Threads[Index].run();
        if (Index + 1 < Threads.size() && Reached != Barrier)
          throw Fault{Status::LaunchFailed, "threads disagree at a barrier"};
        Barrier = Reached;
      } catch (const Fault &F) {
        Threads[Index].report(F);
        return F.Error;
      }
    }
  } while (Barrier);
  return Status::Success;
}

Status simulator::interpret(Launch &L, Memory &Global) {
  std::vector<Thread> Threads(L.Threads, Thread(L, Global));
  for (unsigned Block = L.Blocks; Block--;) {
    for (unsigned Index = 0; Index < L.Threads; ++Index)
      Threads[Index].start(Block, Index);
    if (Status Error = runBlock(Threads); Error != Status::Success)
      return Error;
  }
  return Status::Success;
}
