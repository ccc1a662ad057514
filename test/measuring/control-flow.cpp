// Probes and traces change no result, and the stack of sites survives
// exceptions, jumps, recursion, threads and a fork. So the time of the last
// loop is its own.
//
// RUN: %clangxx -O2 %s -o %t.serial && %t.serial > %t.expected
// RUN: for config in %measure %advise; do \
// RUN:   %clangxx -O2 -fverify-intermediate-code $config %s -o %t && \
// RUN:   %t | cmp - %t.expected && \
// RUN:   env SPWAVE_REPORT=%t.json %t | cmp - %t.expected && \
// RUN:   %report %t.json | FileCheck %s && \
// RUN:   %python %S/Inputs/deepest_stack.py %t.json linger | FileCheck %s --check-prefix=DEPTH \
// RUN:   || exit 1; done

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <ctime>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

static std::jmp_buf Escape;
static volatile unsigned Sink;

[[gnu::noinline]] static void leave(int Count, bool Throws) {
  for (int I = 0; I < Count; ++I) {
    Sink = Sink + I;
    if (I == 5000 && Throws)
      throw I;
    if (I == 5000)
      std::longjmp(Escape, 1);
  }
}

[[gnu::noinline]] static unsigned descend(int Depth) {
  unsigned Sum = Depth;
  for (int I = 0; I < Depth; I += 99)
    Sum = Sum * 3 + descend(Depth - 1) + Sink;
  return Sum;
}

// DEPTH: depth 1{{$}}
[[gnu::noinline]] static void linger() {
  std::clock_t End = std::clock() + CLOCKS_PER_SEC / 5;
  // CHECK-DAG: control-flow.cpp:[[#@LINE+1]] linger refused
  while (std::clock() < End)
    Sink = Sink + 1;
}

[[gnu::noinline]] static void order() {
  std::vector<unsigned> Keys(1 << 20);
  std::generate(Keys.begin(), Keys.end(),
                [Key = 1U]() mutable { return Key *= 69069; });
  // CHECK-DAG: control-flow.cpp:[[#@LINE+1]] {{.*}} refused {{.*}} the loop is at stl_
  std::sort(Keys.begin(), Keys.end());
  std::printf("%u\n", Keys[1000]);
}

int main(int Count, char **) {
  try {
    leave(Count << 20, true);
  } catch (int I) {
    std::printf("%d\n", I);
  }
  if (!setjmp(Escape))
    leave(Count << 20, false);
  std::printf("%u\n", descend(90));
  for (int Round = 0; Round < 300; ++Round)
    std::thread([] { Sink = descend(40); }).join();
  std::fflush(stdout);
  if (!fork())
    _exit(descend(50) & 63);
  int Status = 0;
  wait(&Status);
  std::printf("%d\n", Status);
  order();
  linger();
}
