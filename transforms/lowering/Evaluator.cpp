//===- Evaluator.cpp - Computing a nest's polynomials ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/lowering/Evaluator.h"

using namespace llvm;
using namespace spwave;

Evaluator::Evaluator(const Nest &N, IRBuilderBase &B, ArrayRef<Value *> Inputs,
                     Value *Row, Value *Trips)
    : N(N), B(B), Inputs(Inputs), Symbols{{0, Row}, {NestModel::Trips, Trips}},
      Holds(B.getTrue()) {}

/// SCEVExpander would put the code into the kernel.
Value *Evaluator::expand(const SCEV *S) {
  if (const auto *Number = dyn_cast<SCEVConstant>(S))
    return Number->getValue();
  if (const auto *Leaf = dyn_cast<SCEVUnknown>(S))
    return B.CreateFreeze(Inputs[cast<Argument>(Leaf->getValue())->getArgNo()]);
  Value *Result = expand(S->operands().front());
  if (isa<SCEVCastExpr>(S))
    return B.CreateIntCast(Result, S->getType(), isa<SCEVSignExtendExpr>(S));
  for (const SCEV *Operand : S->operands().drop_front()) {
    Value *Next = expand(Operand);
    switch (S->getSCEVType()) {
    case scAddExpr:
      Result = B.CreateAdd(Result, Next);
      break;
    case scMulExpr:
      Result = B.CreateMul(Result, Next);
      break;
    case scUDivExpr:
      Result = B.CreateUDiv(Result, Next);
      break;
    default:
      bool Greatest = isa<SCEVSMaxExpr, SCEVUMaxExpr>(S);
      Result = B.CreateBinaryIntrinsic(
          isa<SCEVSMaxExpr, SCEVSMinExpr>(S)
              ? (Greatest ? Intrinsic::smax : Intrinsic::smin)
              : (Greatest ? Intrinsic::umax : Intrinsic::umin),
          Result, Next);
    }
  }
  return Result;
}

Value *Evaluator::valueOf(Symbol S) {
  Value *&Known = Symbols[S];
  if (!Known)
    Known = B.CreateSExt(expand(N.Model.parameters()[S - NestModel::Trips - 1]),
                         B.getInt64Ty(), "parameter");
  return Known;
}

void Evaluator::requireWithin(Value *V, int64_t Magnitude) {
  require(B.CreateICmpULE(B.CreateAdd(V, B.getInt64(Magnitude)),
                          B.getInt64(2 * Magnitude)));
}

Value *Evaluator::multiply(Value *X, Value *Y) {
  if (X == B.getInt64(1))
    return Y;
  Value *&Product = Products[{X, Y}];
  if (Product)
    return Product;
  Value *Checked = B.CreateBinaryIntrinsic(Intrinsic::smul_with_overflow, X, Y);
  Product = B.CreateExtractValue(Checked, 0);
  require(B.CreateNot(B.CreateExtractValue(Checked, 1)));
  requireWithin(Product, Nest::MaxValue);
  return Product;
}

Value *Evaluator::evaluate(const Polynomial &P) {
  Value *Sum = B.getInt64(0);
  for (const auto &[Product, Factor] : P.terms()) {
    Value *Term = B.getInt64(Factor);
    for (Symbol S : Product)
      Term = P.isAffine() ? B.CreateMul(valueOf(S), Term)
                          : multiply(Term, valueOf(S));
    Sum = B.CreateAdd(Term, Sum);
  }
  return Sum;
}
