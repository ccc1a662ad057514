//===- Table.cpp - Describes sites and events to the runtime --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/instrument/Table.h"

#include "analysis/kernel/Encoding.h"
#include "analysis/kernel/SourceNames.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Tables.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace spwave;

json::Value spwave::placeOf(const DebugLoc &Where) {
  return json::Object{{"file", Where ? validText(Where->getFilename()) : ""},
                      {"line", Where ? Where.getLine() : 0}};
}

namespace {
/// See spwave_module::texts.
struct TextTable {
  uint32_t append(StringRef Text) {
    (Contents += Text) += '\0';
    return Count++;
  }
  uint32_t intern(const json::Value &V) {
    auto [Entry, IsNew] = Known.try_emplace(formatv("{0}", V).str());
    return IsNew ? Entry->second = append(Entry->first()) : Entry->second;
  }

  std::string Contents;
  uint32_t Count = 0;
  StringMap<uint32_t> Known;
};
} // namespace

static GlobalVariable *emitWritable(Module &M, Constant *Contents,
                                    const Twine &Name) {
  return new GlobalVariable(M, Contents->getType(), /*isConstant=*/false,
                            GlobalValue::InternalLinkage, Contents, Name);
}

GlobalVariable *spwave::emitModuleTable(Module &M,
                                        ArrayRef<MeasuredFunction> Functions) {
  TextTable Texts;
  SmallVector<uint8_t> Wanted;
  for (const MeasuredFunction &Each : Functions)
    for (const Site &S : Each.Sites) {
      Wanted.push_back(S.IsRefused);
      Texts.append(
          formatv("{0}", json::Value(json::Object(S.Description))).str());
    }
  SmallVector<spwave_event, 0> Events;
  for (const MeasuredFunction &Each : Functions)
    for (const Event &E : Each.Events)
      Events.push_back({static_cast<uint32_t>(E.Kind),
                        Texts.intern(validText(E.Name)),
                        Texts.intern(placeOf(locationOf(E.At)))});

  LLVMContext &Context = M.getContext();
  ConstantBuilder<spwave_module> Fields(M);
  SPWAVE_SET(abi_version, SPWAVE_ABI_VERSION);
  SPWAVE_SET(num_sites, Wanted.size());
  SPWAVE_SET(num_events, Events.size());
  SPWAVE_SET(first_event, SPWAVE_NO_EVENT);
  SPWAVE_SET(wanted, emitWritable(M, ConstantDataArray::get(Context, Wanted),
                                  "spwave.wanted"));
  SPWAVE_SET(events, emitTable(M, ArrayRef(Events), "events"));
  SPWAVE_SET(texts, emitString(M, Texts.Contents));
  GlobalVariable *Table = emitWritable(M, Fields.finish(), "spwave.module");

  Function *Constructor = createFunction(
      *Functions.front().F, FunctionType::get(Type::getVoidTy(Context), false),
      "spwave.register");
  IRBuilder<> B(BasicBlock::Create(Context, "entry", Constructor));
  SPWAVE_CALL(B, spwave_register, Table);
  B.CreateRetVoid();
  // The program's own constructors may have loops.
  appendToGlobalCtors(M, Constructor, /*Priority=*/101);
  return Table;
}
