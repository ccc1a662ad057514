; The slice stage keeps of a kernel what finds its addresses, without the flags that
; a wild index would break. Only the scalar that decides an address is in the key of
; a cached schedule.
;
;   void shift(long n, long *from, long by, double a, double *x) {
;     for (long i = 0; i < n; i++)      // n > 0
;       x[i] = a * x[from[i] + by];
;   }
;
; RUN: %opt -passes=spwave -spwave-print-after=slice -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not='{{load double|fmul|store|inbounds|nsw}}'

; CHECK:     ; cache key: by{{$}}
; CHECK:     @spwave.marker(i32 4, {{.*}}, ptr %source.at, {{.*}} ; Touch
; CHECK:     %source = load i64, ptr %source.at
; CHECK-DAG: @spwave.marker(i32 4, {{.*}}, ptr %value.at, {{.*}} ; Touch
; CHECK-DAG: @spwave.marker(i32 4, {{.*}}, ptr %x.write, {{.*}} ; Touch
; CHECK-DAG: ; Edge

target triple = "x86_64-unknown-linux-gnu"

define void @shift(i64 %n, ptr %from, i64 %by, double %a, ptr %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %source.at = getelementptr inbounds i64, ptr %from, i64 %i
  %source = load i64, ptr %source.at
  %moved = add nsw i64 %source, %by
  %value.at = getelementptr inbounds double, ptr %x, i64 %moved
  %value = load double, ptr %value.at
  %scaled = fmul double %a, %value
  %x.write = getelementptr inbounds double, ptr %x, i64 %i
  store double %scaled, ptr %x.write
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
