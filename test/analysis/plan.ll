; The plan stage takes the legal plan with the least overhead, unless its serial part
; is too large. If that one is switched off, it takes the next.
;
; RUN: %opt -passes=spwave -spwave-print-after=plan -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=CHECK,ALL
; RUN: %opt -passes='spwave<no-privatization>' -spwave-print-after=plan \
; RUN:   -disable-output %s 2>&1 | FileCheck %s --check-prefixes=CHECK,NEXT-BEST

target triple = "x86_64-unknown-linux-gnu"

; y[i] = x[i] * x[i];
; CHECK-LABEL: loop in square
; CHECK-NEXT:  ; affine plan, cost 4, serial 0
; CHECK-NEXT:  array y: affine
define void @square(i64 %n, ptr %x, ptr %y) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %value.at = getelementptr inbounds double, ptr %x, i64 %i
  %value = load double, ptr %value.at
  %square = fmul double %value, %value
  %y.write = getelementptr inbounds double, ptr %y, i64 %i
  store double %square, ptr %y.write
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; count[key[from[i]]]++;
; CHECK-LABEL:    loop in histogram
; ALL-NEXT:       ; tiled plan
; ALL-NEXT:       array count: bins
; NEXT-BEST-NEXT: ; wavefront plan
; NEXT-BEST-NEXT: array count: traced
define void @histogram(i64 %n, ptr %from, ptr %key, ptr %count) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %source.at = getelementptr inbounds i64, ptr %from, i64 %i
  %source = load i64, ptr %source.at
  %bin.at = getelementptr inbounds i64, ptr %key, i64 %source
  %bin = load i64, ptr %bin.at
  %old.at = getelementptr inbounds i64, ptr %count, i64 %bin
  %old = load i64, ptr %old.at
  %new = add i64 %old, 1
  store i64 %new, ptr %old.at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; As tiles, all of this would be the serial part.
; x[i] = x[from[i]];
; CHECK-LABEL: loop in follow
; CHECK-NEXT:  ; wavefront plan
; CHECK-NEXT:  array x: direct
define void @follow(i64 %n, ptr %from, ptr %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %source.at = getelementptr inbounds i64, ptr %from, i64 %i
  %source = load i64, ptr %source.at
  %value.at = getelementptr inbounds double, ptr %x, i64 %source
  %value = load double, ptr %value.at
  %x.write = getelementptr inbounds double, ptr %x, i64 %i
  store double %value, ptr %x.write
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; This has a legal plan, but no profitable one.
; sum += x[i] * x[i];
; CHECK-NOT: loop in norm
define double @norm(i64 %n, ptr %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %sum.next, %loop ]
  %value.at = getelementptr inbounds double, ptr %x, i64 %i
  %value = load double, ptr %value.at
  %square = fmul double %value, %value
  %sum.next = fadd double %sum, %square
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret double %sum.next
}
