#include "spy.h"

#include "runtime/abi.h"

#include <assert.h>
#include <stdlib.h>

int __real_spwave_enter(spwave_loop *loop, spwave_call *call);
const spwave_task *__real_spwave_next_task(spwave_worker *worker);
void __real_spwave_roll_back(spwave_worker *worker);

static struct observation *seen;
static enum sabotage hidden;
static int tasks, positions;

// The compiler's descriptor, and the one that the runtime gets in its place.
static const spwave_loop_info *original;
static spwave_loop_info substitute;

void observe(struct observation *o, const struct values *v, enum sabotage s) {
  *o = (struct observation){.traced.within = v};
  seen = o;
  hidden = s;
  tasks = positions = 0;
}

struct own_tracer {
  spwave_tracer base;
  int iteration;
};

static void receive(spwave_tracer *tracer, uint32_t access, uintptr_t low,
                    uintptr_t high, int64_t segment) {
  (void)segment;
  add_touch(&seen->traced, ((struct own_tracer *)tracer)->iteration, low, high,
            original->accesses[access].role == SPWAVE_WRITE);
}

// Asks for every access, whichever the runtime wants.
static void trace_all(const spwave_call *call) {
  uint8_t wanted[original->num_accesses];
  for (uint32_t access = 0; access < original->num_accesses; access++)
    wanted[access] = 1;
  struct own_tracer tracer = {{wanted, receive, 0}, 0};
  for (; tracer.iteration < seen->trips; tracer.iteration++)
    original->trace(call, &tracer.base, tracer.iteration);
}

static uint32_t inspect(const spwave_call *call, spwave_inspection *found,
                       uint64_t begin, uint64_t end) {
  assert(begin == 0 && end == call->trips && "a small loop is one block");
  uint32_t verdict = original->inspect(call, found, begin, end);
  if (verdict != SPWAVE_INSPECTED)
    return verdict;
  seen->inspected = 1;
  uint32_t edge = 0;
  for (int i = 0; i < seen->trips; i++) {
    for (; edge < found->tallies[i].edges; edge++)
      add_pair(&seen->edges, i, i + found->edges[edge]);
    if (hidden == EDGES)
      found->tallies[i].edges = 0;
  }
  if (hidden == BOUNDS)
    found->refuted = 0;
  trace_all(call);
  return verdict;
}

static void trace(const spwave_call *call, spwave_tracer *tracer,
                  uint64_t iteration) {
  if (hidden != TRACE)
    original->trace(call, tracer, iteration);
}

static void replace_descriptor(spwave_loop *loop) {
  original = loop->info;
  spwave_access *accesses = calloc(original->num_accesses, sizeof *accesses);
  assert(accesses);
  for (uint32_t access = 0; access < original->num_accesses; access++) {
    accesses[access] = original->accesses[access];
    if (hidden == ASCENDING)
      accesses[access].flags &= ~(uint32_t)SPWAVE_ASCENDING;
  }
  substitute = *original;
  substitute.accesses = accesses;
  substitute.inspect = inspect;
  substitute.trace = trace;
  loop->info = &substitute;
}

int __wrap_spwave_enter(spwave_loop *loop, spwave_call *call) {
  if (!original)
    replace_descriptor(loop);
  assert(loop->info == &substitute && !seen->trips && call->trips <= MAX_ROWS &&
         "only the outer loop is transformed");
  seen->trips = (int)call->trips;
  return seen->scheduled = __real_spwave_enter(loop, call);
}

const spwave_task *__wrap_spwave_next_task(spwave_worker *worker) {
  const spwave_task *task = __real_spwave_next_task(worker);
  if (!task)
    return task;
  tasks++;
  for (const uint32_t *next = task->begin; next != task->end; next++) {
    assert(*next + 1 < (uint32_t)seen->trips && "the last is left out");
    assert(!seen->task[*next] && "each iteration runs once");
    seen->task[*next] = tasks;
    seen->position[*next] = ++positions;
  }
  return task;
}

void __wrap_spwave_roll_back(spwave_worker *worker) {
  seen->scheduled = 0;
  __real_spwave_roll_back(worker);
}
