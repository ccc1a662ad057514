//===- Descriptor.cpp - A loop's static data ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/Descriptor.h"

#include "transforms/Record.h"
#include "transforms/Resume.h"
#include "transforms/Survey.h"
#include "transforms/Trace.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace spwave;

static GlobalVariable *emitConstant(Module &M, Constant *Contents,
                                    const Twine &Name) {
  auto *Global = new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, Contents,
                                    "spwave." + Name);
  Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return Global;
}

static Constant *emitString(Module &M, StringRef Text) {
  return emitConstant(M, ConstantDataArray::getString(M.getContext(), Text),
                      "text");
}

/// Emits structures that hold no pointers, as they lie in the compiler's
/// memory.
template <typename T>
static Constant *emitTable(Module &M, ArrayRef<T> Entries, const Twine &Name) {
  static_assert(std::has_unique_object_representations_v<T> &&
                sizeof(T) % 4 == 0);
  StringRef Bytes(reinterpret_cast<const char *>(Entries.data()),
                  Entries.size() * sizeof(T));
  GlobalVariable *Table =
      emitConstant(M,
                   ConstantDataArray::getRaw(Bytes, Bytes.size() / 4,
                                             Type::getInt32Ty(M.getContext())),
                   Name);
  Table->setAlignment(Align::Of<T>());
  return Table;
}

static uint32_t flagsOf(const Plan &P) {
  return (P.MayAbandon ? SPWAVE_MAY_ABANDON : 0) |
         (P.SetsErrno ? SPWAVE_SETS_ERRNO : 0) |
         (P.inspection() != ArrayPlan::Traced ? SPWAVE_SUMMARISED : 0);
}

GlobalVariable *spwave::emitDescriptor(Function &Parent, const LoopName &Name,
                                       const Plan &P, const Sketch &S) {
  Module &M = *Parent.getParent();
  IRBuilder<> B(M.getContext());
  auto InPlace = map_to_vector(P.InPlace, [&](auto Pair) {
    return spwave_array_pair{S.arrayOf(Pair.first), S.arrayOf(Pair.second)};
  });
  auto Properties = map_to_vector(P.Verified.properties(), [&](StringRef Text) {
    return emitString(M, Text);
  });

  // The members of spwave_loop_info and spwave_loop, in order.
  Constant *Info = ConstantStruct::getAnon({
      B.getInt32(SPWAVE_ABI_VERSION),
      B.getInt32(flagsOf(P)),
      B.getInt32(Name.Line),
      B.getInt32(Name.Copy),
      B.getInt32(S.Accesses.size()),
      B.getInt32(InPlace.size()),
      B.getInt32(S.Scalars.size()),
      B.getInt32(P.Carried.Recurrences.size()),
      B.getInt64(M.getDataLayout().getTypeAllocSize(Record(P).type())),
      emitString(M, Name.Function),
      emitString(M, Name.File),
      emitTable(M, ArrayRef(S.Accesses), "accesses"),
      emitTable(M, ArrayRef(InPlace), "in.place"),
      emitConstant(
          M,
          ConstantArray::get(ArrayType::get(B.getPtrTy(), Properties.size()),
                             Properties),
          "properties"),
      emitSurvey(Parent, P, S),
      emitTrace(Parent, P, S),
      emitResume(Parent, P),
  });
  Constant *Loop = ConstantStruct::getAnon(
      {B.getInt64(1), ConstantPointerNull::get(B.getPtrTy()),
       emitConstant(M, Info, "info")});
  return new GlobalVariable(M, Loop->getType(), /*isConstant=*/false,
                            GlobalValue::InternalLinkage, Loop, "spwave.loop");
}
