; The normalize stage splits a loop into a prologue and a kernel. The prologue loads
; what is invariant. In the kernel a counter follows from the iteration's number, a
; sum in memory is carried in a register, and there is no loop.
;
;   void walk(long n, long **table, double *x, double *total) {
;     for (long i = 0, k = 5; i < n; i++, k += 3) {      // n > 0
;       x[i] = x[(*table)[k]];
;       *total += x[i];
;     }
;   }
;
; RUN: %opt -passes=spwave -spwave-print-after=normalize -disable-output %s 2>&1 \
; RUN:   | FileCheck %s

; CHECK-LABEL: define internal void @spwave.prologue(
; CHECK:         %from{{.*}} = load ptr
; CHECK:         load double
; CHECK:         @spwave.marker({{.*}}, i64 %trips, {{.*}} ; Inputs

; CHECK-LABEL: define internal void @spwave.kernel(
; CHECK-SAME:    i64 [[I:%[0-9]+]], double [[SUM:%[^)]+]])
; CHECK-NOT:     {{phi|store double %new}}
; CHECK:         [[ADVANCE:%.+]] = mul i64 [[I]], 3
; CHECK-NEXT:    add nsw i64 5, [[ADVANCE]]
; CHECK:         ; State
; CHECK:         load ptr, {{.*}} !spwave.fixed
; CHECK:         %new = fadd double [[SUM]], %value
; CHECK-NOT:     {{store|br }}
; CHECK:         @spwave.marker({{.*}}, double %new) ; Next
; CHECK-NEXT:    ret void

target triple = "x86_64-unknown-linux-gnu"

define void @walk(i64 %n, ptr %table, ptr %x, ptr %total) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %k = phi i64 [ 5, %entry ], [ %k.next, %loop ]
  %from = load ptr, ptr %table
  %source.at = getelementptr inbounds i64, ptr %from, i64 %k
  %source = load i64, ptr %source.at
  %value.at = getelementptr inbounds double, ptr %x, i64 %source
  %value = load double, ptr %value.at
  %x.write = getelementptr inbounds double, ptr %x, i64 %i
  store double %value, ptr %x.write
  %old = load double, ptr %total
  %new = fadd double %old, %value
  store double %new, ptr %total
  %k.next = add nsw i64 %k, 3
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
