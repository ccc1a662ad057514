//===- Announcements.cpp - Warns the runtime of a sandbox -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/versioning/Announcements.h"

#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"

using namespace llvm;
using namespace spwave;

static constexpr const char *AnnouncedTag = "spwave.announced";

static Value *argumentOrZero(IRBuilderBase &B, CallBase &Call, unsigned Index) {
  Value *Given = Index < Call.arg_size() ? Call.getArgOperand(Index) : nullptr;
  return Given && Given->getType()->isIntegerTy()
             ? B.CreateZExtOrTrunc(Given, B.getInt64Ty())
             : B.getInt64(0);
}

/// The reference is weak: a program with no transformed loop needs no runtime.
static void announce(CallBase &Call, spwave_request Request) {
  IRBuilder<> B(&Call);
  auto *Entry = cast<Function>(
      Call.getModule()
          ->getOrInsertFunction(
              "spwave_announce",
              Signature<decltype(&spwave_announce)>::get(B.getContext()))
          .getCallee());
  if (Entry->isDeclaration())
    Entry->setLinkage(GlobalValue::ExternalWeakLinkage);
  emitIf(B, B.CreateIsNotNull(Entry), [&] {
    SPWAVE_CALL(B, spwave_announce, B.getInt32(Request),
                argumentOrZero(B, Call, 0), argumentOrZero(B, Call, 1));
  });
  Call.addFnAttr(Attribute::get(B.getContext(), AnnouncedTag));
}

bool spwave::announceSandboxes(Module &M) {
  static constexpr std::pair<StringLiteral, spwave_request> Functions[] = {
      {"syscall", SPWAVE_SYSCALL},
      {"prctl", SPWAVE_PRCTL},
      {"unshare", SPWAVE_UNSHARE},
      {"setns", SPWAVE_CONFINE},
      {"seccomp_load", SPWAVE_CONFINE}};
  bool Changed = false;
  for (auto [Name, Request] : Functions) {
    Function *Callee = M.getFunction(Name);
    if (!Callee || !Callee->isDeclaration() || !hasRuntime(M))
      continue;
    for (User *U : Callee->users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Call && Call->getCalledOperand() == Callee &&
          !Call->hasFnAttr(AnnouncedTag)) {
        announce(*Call, Request);
        Changed = true;
      }
  }
  return Changed;
}
