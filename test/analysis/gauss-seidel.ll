; Gauss-Seidel comes down to the relation in Figure 2 of Venkat et al.: the two
; orders of i = col(j'), with the writing iteration's j projected out.
;
;   void sweep(long n, long *rowptr, long *col, double *val, double *x) {
;     for (long i = 0; i < n; i++) {      // n > 0
;       double sum = 0;
;       for (long j = rowptr[i]; j < rowptr[i + 1]; j++)
;         sum -= val[j] * x[col[j]];
;       x[i] = sum;
;     }
;   }
;
; RUN: %opt -passes='print<spwave-dependences>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=verified
;
; CHECK:      loop in sweep
; CHECK-NEXT: array x: direct
; CHECK-NEXT: before: 3 conjunctions
; CHECK-NEXT: anti   { i -> i' : i < i' and col([[J:j[0-9]*]]) = i' and
; CHECK-NEXT: flow   { i -> i' : i < i' and i = col([[J]]') and
; CHECK-NEXT: output { i -> i' : i < i' and i = i' }
; CHECK-NEXT: after: 1 unsatisfiable, 0 subsumed, 2 with an equality, 0 unsolved
; CHECK-NEXT: anti   { i -> i' : i < i' and i' = col([[J]]) and rowptr(i) < rowptr(i + 1) and [[J]] < rowptr(i + 1) and rowptr(i) <= [[J]] }
; CHECK-NEXT: flow   { i -> i' : i < i' and i = col([[J]]') and rowptr(i') < rowptr(i' + 1) and [[J]]' < rowptr(i' + 1) and rowptr(i') <= [[J]]' }
; CHECK-NOT:  {{.}}
;
; The printer changes nothing.
; RUN: %opt -passes=verify -S %s -o %t.before
; RUN: %opt -passes='print<spwave-dependences>' -S %s -o %t.after
; RUN: diff %t.before %t.after

target triple = "x86_64-unknown-linux-gnu"

define void @sweep(i64 %n, ptr %rowptr, ptr %col, ptr %val, ptr %x) {
entry:
  br label %row

row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  %i.next = add nuw nsw i64 %i, 1
  %begin.at = getelementptr inbounds i64, ptr %rowptr, i64 %i
  %begin = load i64, ptr %begin.at
  %end.at = getelementptr inbounds i64, ptr %rowptr, i64 %i.next
  %end = load i64, ptr %end.at
  %nonempty = icmp slt i64 %begin, %end
  br i1 %nonempty, label %element, label %row.end

element:
  %j = phi i64 [ %begin, %row ], [ %j.next, %element ]
  %sum = phi double [ 0.0, %row ], [ %sum.next, %element ]
  %val.at = getelementptr inbounds double, ptr %val, i64 %j
  %a = load double, ptr %val.at
  %col.at = getelementptr inbounds i64, ptr %col, i64 %j
  %c = load i64, ptr %col.at
  %x.read = getelementptr inbounds double, ptr %x, i64 %c
  %xc = load double, ptr %x.read
  %product = fmul double %a, %xc
  %sum.next = fsub double %sum, %product
  %j.next = add nsw i64 %j, 1
  %more.elements = icmp slt i64 %j.next, %end
  br i1 %more.elements, label %element, label %row.end

row.end:
  %result = phi double [ 0.0, %row ], [ %sum.next, %element ]
  %x.write = getelementptr inbounds double, ptr %x, i64 %i
  store double %result, ptr %x.write
  %more.rows = icmp slt i64 %i.next, %n
  br i1 %more.rows, label %row, label %exit

exit:
  ret void
}
