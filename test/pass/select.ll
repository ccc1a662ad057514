; Of a nest, the select stage passes over the loop that repeats a sweep. It does
; not take a loop that only copies.
;
;   for (long t = 0; t < steps; t++)      // repeat
;     for (long i = 0; i < n; i++)
;       for (long j = ptr[i]; j < ptr[i + 1]; j++)
;         x[i] = x[col[j]];
;
;   for (long i = 0; i < n; i++)          // copy
;     y[i] = x[i];
;
; RUN: %opt -passes=spwave -spwave-print-after=select -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=SpWave

; CHECK:      *** SpWave after select: loop in repeat ***
; CHECK:      ; Loop:
; CHECK-NEXT: row:
; CHECK:      element:
; CHECK:      ; Exit blocks
; CHECK-NEXT: step.end:

target triple = "x86_64-unknown-linux-gnu"

define void @repeat(i64 %steps, i64 %n, ptr %ptr, ptr %col, ptr %x) {
entry:
  br label %step

step:
  %t = phi i64 [ 0, %entry ], [ %t.next, %step.end ]
  br label %row

row:
  %i = phi i64 [ 0, %step ], [ %i.next, %row.end ]
  %i.next = add nuw nsw i64 %i, 1
  %begin.at = getelementptr inbounds i64, ptr %ptr, i64 %i
  %begin = load i64, ptr %begin.at
  %end.at = getelementptr inbounds i64, ptr %ptr, i64 %i.next
  %end = load i64, ptr %end.at
  %nonempty = icmp slt i64 %begin, %end
  br i1 %nonempty, label %element, label %row.end

element:
  %j = phi i64 [ %begin, %row ], [ %j.next, %element ]
  %c.at = getelementptr inbounds i64, ptr %col, i64 %j
  %c = load i64, ptr %c.at
  %value.at = getelementptr inbounds double, ptr %x, i64 %c
  %value = load double, ptr %value.at
  %x.write = getelementptr inbounds double, ptr %x, i64 %i
  store double %value, ptr %x.write
  %j.next = add nsw i64 %j, 1
  %more.elements = icmp slt i64 %j.next, %end
  br i1 %more.elements, label %element, label %row.end

row.end:
  %more.rows = icmp slt i64 %i.next, %n
  br i1 %more.rows, label %row, label %step.end

step.end:
  %t.next = add nuw nsw i64 %t, 1
  %more.steps = icmp slt i64 %t.next, %steps
  br i1 %more.steps, label %step, label %exit

exit:
  ret void
}

define void @copy(i64 %n, ptr %x, ptr %y) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %value.at = getelementptr inbounds double, ptr %x, i64 %i
  %value = load double, ptr %value.at
  %y.write = getelementptr inbounds double, ptr %y, i64 %i
  store double %value, ptr %y.write
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
