//===- StageDump.h - The output of -spwave-print-after --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_STAGEDUMP_H
#define SPWAVE_PASS_STAGEDUMP_H

#include "pass/Selection.h"
#include "transforms/inspector/InspectorSlice.h"
#include "transforms/normalize/Outline.h"

namespace spwave {

/// Prints what each stage has made of one loop, if the option names that stage.
class StageDump {
public:
  enum Stage : uint8_t { Select, Normalize, Analyse, Planning, Slicing, Emit };

  StageDump(llvm::Function &Parent, std::string Title)
      : Parent(Parent), Last(Parent.getParent()->getFunctionList().back()),
        Title(std::move(Title)) {}

  void selected(const Candidate &C) const;
  void normalized(const OutlinedLoop &Outlined) const;
  void analysed(const KernelAnalysis &Analysis) const;
  void planned(const Plan &P) const;
  void sliced(const InspectorSlice &S) const;
  void emitted() const;
  /// Follows the last loop of \p F.
  static void versioned(const llvm::Function &F);

private:
  bool begin(Stage Done) const;

  llvm::Function &Parent, &Last; ///< What is emitted comes after Last.
  std::string Title;
};

} // namespace spwave

#endif // SPWAVE_PASS_STAGEDUMP_H
