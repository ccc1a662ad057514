; A loop that the counts of -fprofile-use show to be cold is left alone.
;
; RUN: %opt -passes=spwave -pass-remarks=spwave -pass-remarks-missed=spwave \
; RUN:   -disable-output %s 2>&1 | FileCheck %s
; CHECK: loop parallelized
; CHECK: the profile shows that it takes next to no time

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @scale(i64 %n, ptr %x) !prof !10 {
entry:
  br label %hot
hot:
  %i = phi i64 [ 0, %entry ], [ %i.next, %hot ]
  %p = getelementptr inbounds double, ptr %x, i64 %i
  %old = load double, ptr %p
  %new = fadd double %old, 1.0
  store double %new, ptr %p
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %hot, label %between, !prof !11
between:
  br label %cold
cold:
  %j = phi i64 [ 0, %between ], [ %j.next, %cold ]
  %q = getelementptr inbounds double, ptr %x, i64 %j
  %before = load double, ptr %q
  %after = fadd double %before, 2.0
  store double %after, ptr %q
  %j.next = add nuw nsw i64 %j, 1
  %again = icmp slt i64 %j.next, %n
  br i1 %again, label %cold, label %exit, !prof !12
exit:
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"ProfileSummary", !1}
!1 = !{!2, !3, !4, !5, !6, !7, !8, !9}
!2 = !{!"ProfileFormat", !"InstrProf"}
!3 = !{!"TotalCount", i64 100000010}
!4 = !{!"MaxCount", i64 100000000}
!5 = !{!"MaxInternalCount", i64 100000000}
!6 = !{!"MaxFunctionCount", i64 1}
!7 = !{!"NumCounts", i64 3}
!8 = !{!"NumFunctions", i64 1}
!9 = !{!"DetailedSummary", !{!{i32 990000, i64 1000000, i32 1}, !{i32 999999, i64 100, i32 1}}}
!10 = !{!"function_entry_count", i64 1}
!11 = !{!"branch_weights", i32 100000000, i32 1}
!12 = !{!"branch_weights", i32 9, i32 1}
