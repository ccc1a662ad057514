//===- Attributes.h - Withdraws what LLVM has inferred --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_IR_ATTRIBUTES_H
#define SPWAVE_TRANSFORMS_IR_ATTRIBUTES_H

namespace llvm {
class Function;
} // namespace llvm

namespace spwave {

/// Drops the attributes that a call to the runtime makes false from \p F, from
/// all that call it directly or not, and from those calls.
void dropInferredAttributes(llvm::Function &F);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_IR_ATTRIBUTES_H
