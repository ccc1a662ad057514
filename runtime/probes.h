//===- probes.h - What measured code and the runtime share ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Under the pass option `measure`, each thread keeps a stack of the *sites*
/// that it is in: loops, and calls into headers that have loops. The runtime
/// samples those stacks. SPWAVE_ABI_VERSION covers this interface too.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_PROBES_H
#define SPWAVE_RUNTIME_PROBES_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming): this header is C.
#include "runtime/abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Sites that lie deeper share the last frame.
enum { SPWAVE_MAX_FRAMES = 32 };

typedef struct spwave_frame {
  uint8_t *site;    ///< Its place among spwave_module::wanted.
  uint64_t entries; ///< Counts the sites that have had this frame.
} spwave_frame;

typedef struct spwave_thread {
  uint64_t depth;
  uint64_t tracing; ///< Nonzero if accesses are to go to spwave_note.
  spwave_frame frames[SPWAVE_MAX_FRAMES];
} spwave_thread;

/// Generated code keeps the result in a thread-local variable.
SPWAVE_EXPORT spwave_thread *spwave_attach(void);

enum spwave_event_kind {
  SPWAVE_LOADS,
  SPWAVE_STORES,
  SPWAVE_STORES_CONSTANT,
  SPWAVE_ACCUMULATES,        ///< As `n[k] += 1` does, in any order.
  SPWAVE_ACCUMULATES_FLOATS, ///< The same, but it rounds.
  SPWAVE_ALLOCATES,          ///< The memory holds nothing from before.
  SPWAVE_CALLS,              ///< The address is that of the function.
  SPWAVE_IS_CALLED,          ///< Likewise.
};

/// An instruction that is traced under the pass option `advise`.
typedef struct spwave_event {
  uint32_t kind; ///< A spwave_event_kind.
  /// Positions among spwave_module::texts.
  uint32_t variable, place;
} spwave_event;

#define SPWAVE_NO_EVENT UINT32_MAX

typedef struct spwave_module {
  uint32_t abi_version;
  uint32_t num_sites, num_events;
  /// The runtime's number for the first of `events`. Initially SPWAVE_NO_EVENT.
  uint32_t first_event;
  /// For each site, nonzero if it is to be traced, as at first every refused
  /// loop is. The runtime moves these to memory of its own.
  uint8_t *wanted;
  const spwave_event *events;
  /// JSON values, each ended by a zero byte, and then an empty string. The
  /// first are the run report's objects for the sites.
  const char *texts;
} spwave_module;

/// A constructor calls this.
SPWAVE_EXPORT void spwave_register(spwave_module *module);
/// Starts an iteration of a loop, if that is wanted or the thread is tracing.
SPWAVE_EXPORT void spwave_iterate(spwave_thread *thread, uint8_t *site);
/// Follows the end of a site while the thread is tracing.
SPWAVE_EXPORT void spwave_depart(spwave_thread *thread);
SPWAVE_EXPORT void spwave_note(const spwave_module *module, uint32_t event,
                               const void *address, uint64_t bytes);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, readability-identifier-naming)

#endif // SPWAVE_RUNTIME_PROBES_H
