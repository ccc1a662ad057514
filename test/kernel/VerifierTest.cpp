//===- VerifierTest.cpp - That verifyKernel can fail ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Verifier.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include <gtest/gtest.h>

using namespace llvm;
using namespace spwave;

namespace {

/// Hands on the carried value and returns.
constexpr const char *ValidEnd = R"(
  call void (...) @spwave.marker(i32 1, i32 0, double %sum)
  ret void)";
static_assert(Marker::Next == 1);

class VerifierDeathTest : public testing::Test {
protected:
  /// A kernel with two inputs, and a carried value that starts as the first.
  Kernel parse(const std::string &Body, const std::string &Counter = "i64") {
    SMDiagnostic Error;
    Parsed = parseAssemblyString("declare void @spwave.marker(...)\n"
                                 "define void @kernel(double %start, ptr %x, " +
                                     Counter + " %i, double %sum) {\n" + Body +
                                     "\n}",
                                 Error, Context);
    if (!Parsed)
      report_fatal_error(Error.getMessage());
    return {.Body = TemporaryFunction(Parsed->getFunction("kernel")),
            .NumInputs = 2,
            .Starts = {0},
            .Names = {"start", "x", "i", "sum"}};
  }

  LLVMContext Context;
  std::unique_ptr<Module> Parsed;
};

TEST_F(VerifierDeathTest, AcceptsAValidKernel) {
  verifyKernel(parse(ValidEnd));
}

TEST_F(VerifierDeathTest, InvalidIR) {
  EXPECT_DEATH(
      verifyKernel(parse(std::string("%a = add i64 %a, 1") + ValidEnd)),
      "not valid IR");
}

TEST_F(VerifierDeathTest, WrongArguments) {
  const char *Message = "takes inputs, an iteration and carried values";
  EXPECT_DEATH(verifyKernel(parse(ValidEnd, "i32")), Message);
  Kernel K = parse(ValidEnd);
  K.Names.pop_back();
  EXPECT_DEATH(verifyKernel(K), Message);
  K.Names.emplace_back("sum");
  K.Starts.clear();
  EXPECT_DEATH(verifyKernel(K), Message);
}

TEST_F(VerifierDeathTest, WrongNextMarker) {
  for (const char *Body :
       {"ret void", "call void (...) @spwave.marker(i32 1, i32 0) ret void"})
    EXPECT_DEATH(verifyKernel(parse(Body)), "each carried value once");
}

TEST_F(VerifierDeathTest, SecondExit) {
  std::string Branch = R"(
    br i1 true, label %early, label %last
  early:
    ret void
  last:)";
  EXPECT_DEATH(verifyKernel(parse(Branch + ValidEnd)), "one way out");
}

TEST_F(VerifierDeathTest, WrongStart) {
  Kernel K = parse(ValidEnd);
  // %x has another type, and %sum is not an input.
  for (unsigned Start : {1, 3}) {
    K.Starts = {Start};
    EXPECT_DEATH(verifyKernel(K), "starts as an input, and keeps its type");
  }
}

} // namespace
