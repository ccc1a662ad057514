//===- Checks.h - What the inspector has to verify ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Every guess that a proof relied on ends up here as an inequality. Checks are
/// moved out of inner loops where the loop's bounds decide them. Such a check
/// may rest on bounds that hold only if the check itself does. That is sound,
/// by induction: up to the first violation, the bounds are right.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_SPARSE_CHECKS_H
#define SPWAVE_ANALYSIS_SPARSE_CHECKS_H

#include "analysis/model/Domain.h"

namespace spwave {

struct Check : Inequality {
  /// What is refuted if the check fails, or Marker::Essential.
  unsigned Property;
};

class Checks {
public:
  explicit Checks(Domain &Dom) : Dom(Dom) {}

  /// Returns the number of the property with this description.
  unsigned property(llvm::StringRef Description);

  /// Adds the assumptions behind \p E. Each is checked once, so essential ones
  /// must be added first.
  void requireAssumptions(const Affine &E, unsigned Property);
  void require(Inequality Claim, unsigned Property);

  llvm::ArrayRef<Check> list() const { return List; }
  llvm::ArrayRef<std::string> properties() const { return Properties; }

private:
  Domain &Dom;
  std::vector<Check> List;
  std::vector<std::string> Properties;
  llvm::DenseSet<unsigned> Covered;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_SPARSE_CHECKS_H
