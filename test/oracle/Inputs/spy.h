// Stands between generated code and the runtime, through the linker's --wrap,
// to see what the inspectors find and how the executor runs. It needs a team of
// one thread, and serves one loop in a process.

#ifndef SPWAVE_TEST_ORACLE_SPY_H
#define SPWAVE_TEST_ORACLE_SPY_H

#include "conflicts.h"

// What to hide from the runtime, to show that the oracle notices.
enum sabotage {
  NOTHING,
  EDGES,     // The inspector's edges.
  TRACE,     // What the trace reports.
  BOUNDS,    // That an access strays from its row.
  ASCENDING, // That the row pointers have to ascend.
};

struct observation {
  int trips;
  int scheduled; // The executor ran, and was not undone.
  int inspected; // No cached schedule was used.
  // When the executor ran each iteration, counting from one, or else zero.
  int task[MAX_ROWS], position[MAX_ROWS];
  struct order edges;    // From the direct inspector.
  struct touches traced; // From the trace.
};

// Until the next call, the spy reports to `o`.
void observe(struct observation *o, const struct values *v, enum sabotage s);

#endif
