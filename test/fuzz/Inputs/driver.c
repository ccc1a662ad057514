// Calls each generated loop several times, and prints "SEED CALL HASH" for all
// that each call could have changed.
//
// usage: driver CALLS [no-errno]

#include "driver.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static u64 loop_state, hash;
static int ignores_errno;

int below_from(u64 *state, int limit) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (int)((unsigned)(*state >> 33) % (unsigned)limit);
}

int below(int limit) { return below_from(&loop_state, limit); }

void note(long value) {
  hash = (hash ^ (u64)value) * 0x9e3779b97f4a7c15u;
  hash ^= hash >> 29;
}

// SpWave does not promise to keep the payload or sign of a NaN.
void note_real(double value) {
  long bits = 1;
  if (value == value)
    memcpy(&bits, &value, sizeof bits);
  note(bits);
}

void note_errno(void) { note(ignores_errno ? 0 : errno); }

int main(int argc, char **argv) {
  int calls = argc > 1 ? atoi(argv[1]) : 1;
  ignores_errno = argc > 2;
  for (const struct loop *loop = loops; loop->run; loop++) {
    loop_state = loop->seed;
    for (int call = 0; call < calls; call++) {
      hash = 1;
      note(call_loop(loop, call));
      printf("%lu %d %016lx\n", loop->seed, call, hash);
      fflush(stdout);
    }
  }
}
