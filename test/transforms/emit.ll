; The protocol of runtime/abi.h around the original loop, which stays.
;
;   void follow(long n, long *from, double *x) {
;     for (long i = 0; i < n; i++)      // n > 0
;       x[i] = x[from[i]];
;   }
;
; RUN: %opt -passes=spwave -S %s | FileCheck %s
;
; The dump has the function and what was made for it, and no temporary function.
; RUN: %opt -passes=spwave -spwave-print-after=emit -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=DUMP --implicit-check-not=define

; DUMP: *** SpWave after emit: loop in follow ***
; DUMP: define internal void @follow.spwave.executor(
; DUMP: define internal i32 @follow.spwave.inspect(
; DUMP: define internal void @follow.spwave.trace(
; DUMP: define internal void @follow.spwave.resume(
; DUMP: define void @follow(

; CHECK: @spwave.info = {{.*}} { i32 12, {{.*}} ptr @follow.spwave.inspect, ptr @follow.spwave.trace, ptr null, ptr null, ptr null, ptr @spwave.executors, {{.*}} ptr @follow.spwave.resume }
; CHECK: @spwave.loop = internal global {{.*}} { i64 1, ptr @spwave.info, i64 0, ptr null, ptr null }

; A short loop pays one comparison.
; CHECK-LABEL: define void @follow(
; CHECK-NOT:     call {{.*}} @spwave_
; CHECK:         [[LEAST:%.+]] = load atomic i64, ptr @spwave.loop monotonic
; CHECK-NEXT:    [[LONG:%.+]] = icmp uge i64 %{{.+}}, [[LEAST]]
; CHECK-NEXT:    br i1 [[LONG]], label %spwave.prepare, label %spwave.serial

; CHECK:       spwave.prepare:
; CHECK:         call i32 @spwave_enter(ptr @spwave.loop, ptr [[CALL:%.+]])

; The original loop starts from zero, or from where the runtime left it.
; CHECK:       spwave.serial:
; CHECK-DAG:     [[ENTERED:%.+]] = phi i1 {{.*}}[ false, %entry ], [ true,
; CHECK-DAG:     [[START:%.+]] = phi i64 {{.*}}[ 0, %entry ], [ %
; CHECK:       loop:
; CHECK-NEXT:    %i = phi i64 {{.*}}[ [[START]], %spwave.serial ]
; CHECK:         store double %value, ptr %x.write
; CHECK:         br i1 %more, label %loop, label %{{.+}}, !llvm.loop [[LOOP:![0-9]+]]
; CHECK:         br i1 [[ENTERED]]
; CHECK:         call void @spwave_leave(ptr [[CALL]])

; CHECK-DAG: [[LOOP]] = distinct !{[[LOOP]], [[TAG:![0-9]+]]}
; CHECK-DAG: [[TAG]] = !{!"spwave.transformed"

target triple = "x86_64-unknown-linux-gnu"

define void @follow(i64 %n, ptr %from, ptr %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %from.at = getelementptr inbounds i64, ptr %from, i64 %i
  %source = load i64, ptr %from.at
  %x.read = getelementptr inbounds double, ptr %x, i64 %source
  %value = load double, ptr %x.read
  %x.write = getelementptr inbounds double, ptr %x, i64 %i
  store double %value, ptr %x.write
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
