//===- ValidatorTest.cpp - What is hashed, and what is not ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/validation/Validator.h"
#include "runtime/inspector/Pattern.h"
#include "test/runtime/callers/Pages.h"
#include "test/runtime/callers/Scatter.h"
#include "test/runtime/unit/Watching.h"

using namespace spwave::rt;
using namespace spwave::test;

namespace {
class Validation : public NeedsTracking {
protected:
  Validation() {
    Loop.on(S).Start = Start.all().data();
    Loop.Row = Index.all().data();
  }

  Fingerprint fingerprint() {
    spwave_call Args = Loop.arguments();
    return inspect({Loop.Info, Args}).Key.IndexData;
  }

  bool matches(const Fingerprint &Expected) {
    spwave_call Args = Loop.arguments();
    return Guard.matches(Expected, {Loop.Info, Args});
  }

  /// Whether the first rows are hashed. It finds out by breaking the rule that
  /// a validator is always given the same fingerprint.
  bool hashesFirstRows() { return !matches(OtherFirstRows); }

  Fingerprint fingerprintWithOtherFirstRows() {
    Loop.on(S);
    S.Index[0] ^= 2;
    Fingerprint Other = fingerprint();
    S.Index[0] ^= 2;
    return Other;
  }

  System S = System::grid(150);
  Pages Start{S.Start}, Index{S.Index};
  Scatter Loop{SPWAVE_MAY_ROLL_BACK};
  Fingerprint OtherFirstRows = fingerprintWithOtherFirstRows();
  Validator Guard;
};
} // namespace

TEST_F(Validation, HashesOnlyWhatMayHaveBeenWritten) {
  Fingerprint Expected = fingerprint();
  ASSERT_TRUE(matches(Expected));
  EXPECT_FALSE(hashesFirstRows());
  Index.all()[50000] = S.Index[50000];
  EXPECT_FALSE(hashesFirstRows());
  Index.all()[0] = S.Index[0];
  EXPECT_TRUE(hashesFirstRows());
}

TEST_F(Validation, SeesEachEditUntilItIsUndone) {
  Fingerprint Expected = fingerprint();
  // So many that watches wear out and are replaced.
  for (size_t K = 0; K < S.Index.size(); K += 997) {
    ASSERT_TRUE(matches(Expected)) << K;
    Index.all()[K] ^= 1;
    ASSERT_FALSE(matches(Expected)) << K;
    ASSERT_FALSE(matches(Expected)) << K;
    Index.all()[K] ^= 1;
  }
}

TEST_F(Validation, SeesAnEditMadeBeforeItsFirstCall) {
  Fingerprint Expected = fingerprint();
  Index.all()[5000] ^= 1;
  for (int Count = 0; Count < 10; ++Count)
    ASSERT_FALSE(matches(Expected));
}

TEST_F(Validation, AWatchSaysNothingOfAnArrayElsewhere) {
  Fingerprint Expected = fingerprint();
  Pages Copy(S.Index);
  Copy.all()[5000] ^= 1;
  for (int Count = 0; Count < 10; ++Count) {
    Loop.Row = Index.all().data();
    ASSERT_TRUE(matches(Expected));
    Loop.Row = Copy.all().data();
    ASSERT_FALSE(matches(Expected));
  }
}

TEST_F(Validation, SeesThatSpeculativeDataHasBecomeUnreadable) {
  Fingerprint Expected = fingerprint();
  ASSERT_TRUE(matches(Expected));
  mprotect(Index.part(2).data(), Index.part(2).size_bytes(), PROT_NONE);
  EXPECT_FALSE(matches(Expected));
}
