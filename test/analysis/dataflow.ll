; The analyse stage finds what an inspector cannot know: whatever is loaded from an
; array that the loop writes. It also tells a sum, which can be replayed afterwards,
; from a cursor, which addresses depend on.
;
;   long mix(long n, long *step, long *x) {
;     long sum = 0;
;     for (long i = 0, at = 0; i < n; at += step[i++])      // n > 0
;       sum += x[i] = x[at];
;     return sum;
;   }
;
; RUN: %opt -passes=spwave -spwave-print-after=analyse -disable-output %s 2>&1 \
; RUN:   | FileCheck %s

; CHECK: ; carried: 1 serial, 1 recurrent
; CHECK: %value = load i64, {{.*}} ; unavailable
; CHECK: %sum.next = add {{.*}} ; unavailable
; CHECK: %distance = load i64, ptr %distance.at, align 8{{$}}
; CHECK: %at.next = add nsw i64 %at, %distance{{$}}

target triple = "x86_64-unknown-linux-gnu"

define i64 @mix(i64 %n, ptr %step, ptr %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %at = phi i64 [ 0, %entry ], [ %at.next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %sum.next, %loop ]
  %value.at = getelementptr inbounds i64, ptr %x, i64 %at
  %value = load i64, ptr %value.at
  %x.write = getelementptr inbounds i64, ptr %x, i64 %i
  store i64 %value, ptr %x.write
  %sum.next = add i64 %sum, %value
  %distance.at = getelementptr inbounds i64, ptr %step, i64 %i
  %distance = load i64, ptr %distance.at
  %at.next = add nsw i64 %at, %distance
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i64 %sum.next
}
