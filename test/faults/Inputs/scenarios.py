"""Runs the kernels in one kind of adversity.

    scenarios.py PREFIX SCENARIO [ARGUMENT...]

The test that names a scenario says what it shows.
"""

import errno
import itertools
import os
import sys

from runs import FORCED, KERNELS, SCHEDULES, Programs, calls_under

NO_THREADS = "the limits on the process leave no room for threads"
NO_PROBE = "the kernel will not say which memory is readable"
NO_MAPS = "/proc/self/maps cannot be read, to rule out memory that is mapped twice"
# These read no indices, so nothing of theirs is probed.
AFFINE = ["independent", "reduction", "fission", "pipeline"]
# Only these are scheduled while another thread may be running.
NEVER_UNDONE = set(KERNELS) - {"scratch", "undone"}


def ulimit(option, value):
    return ["sh", "-c", f'ulimit {option} {value} && exec "$@"', "sh"]


def most_threads(run):
    return max(loop["threads"] for loop in run.loops)


def require_serial(run, reason):
    run.require_scheduled([])
    run.require(run.reasons() == {reason}, reason)


def address_space(programs):
    def attempt(schedule, kilobytes):
        arguments = [calls_under(schedule)]
        launcher = ulimit("-v", kilobytes)
        run = programs.attempt(schedule, arguments, launcher, OMP_NUM_THREADS=4)
        if not run.output.startswith("started"):
            return None
        return programs.check(run, arguments, "spwave: warning: no memory")

    least = next(k for k in itertools.count(4096, 256) if attempt("serial", k))
    near = range(least - 256, least + 512, 16)
    far = [least + int(512 * 1.1**step) for step in range(80)]
    for schedule, limits in ("p2p", [*near, *far]), ("auto", far[::-8][::-1]):
        runs = [attempt(schedule, kilobytes) for kilobytes in limits]
        runs = [run for run in runs if run and run.loops]
        runs[0].require(any(NO_THREADS in run.reasons() for run in runs), NO_THREADS)
        runs[-1].require_scheduled()
        teams = {most_threads(run) for run in runs if run.scheduled()}
        runs[-1].require(4 in teams, f"a whole team among {teams}")
        if schedule == "p2p":
            runs[-1].require(2 in teams, f"half a team among {teams}")


def starvation(programs):
    for threads, spare in itertools.product([1, 3], [0, 600, 5000, 20000, 60000]):
        for schedule in FORCED:
            run = programs.run(schedule, [4, spare], OMP_NUM_THREADS=threads)
            run.require_scheduled()
            if spare == 0:
                run.require("memory ran out" in run.reasons(), "no memory")


def threads(programs):
    for schedule in SCHEDULES:
        arguments = [calls_under(schedule)]
        for limit, team in (2, 2), (3, 2), (4, 4):
            run = programs.run(
                schedule, arguments, OMP_NUM_THREADS=4, MAX_THREADS=limit
            )
            run.require_scheduled()
            run.require(schedule == "scramble" or most_threads(run) == team, team)
        for obstacle in {"MAX_THREADS": 1}, {"OMP_STACKSIZE": "1000000G"}:
            require_serial(programs.run(schedule, arguments, **obstacle), NO_THREADS)


def settings(programs):
    for schedule in SCHEDULES:

        def run(**variables):
            arguments = [calls_under(schedule)]
            return programs.run(schedule, arguments, OMP_NUM_THREADS=4, **variables)

        for limit in 1, 3:
            limited = run(OMP_THREAD_LIMIT=limit)
            limited.require(0 < most_threads(limited) <= limit, f"{limit} at most")
            if schedule in FORCED or limit > 1:
                limited.require_scheduled()
        # By load, and by chance: libomp then grants another team at each fork.
        for mode in "load_balance", "random":
            dynamic = run(OMP_DYNAMIC="true", KMP_DYNAMIC_MODE=mode)
            if schedule in FORCED:
                dynamic.require_scheduled()


def refusals(programs, rule):
    numbers = [errno.EPERM, errno.ENOMEM, errno.EINVAL, errno.EINTR, errno.ENOSYS]
    # After ENOSYS the C library would start its thread by another call.
    numbers = numbers[:3] if rule == "clone" else numbers
    for number, schedule in zip(numbers, ["p2p", "auto", *FORCED]):
        run = programs.run(schedule, [calls_under(schedule), rule, number], "refused")
        run.require(run.errors == ["refused"], "a refusal")
        yield run


def tracking(programs, *rules):
    for rule in rules:
        for run in refusals(programs, rule):
            run.require_scheduled(NEVER_UNDONE)


def stale(programs):
    def run(rule):
        return programs.run("p2p", [4, rule, errno.EPERM, "stale"], "refused")

    run("proc").require_scheduled(NEVER_UNDONE)
    run("none").require_scheduled()


def probing(programs):
    writers = ["scratch", "undone", "cursors"]
    for rule, spared in [
        ("madvise", AFFINE),
        ("populate-write", set(KERNELS) - set(writers)),
    ]:
        for run in refusals(programs, rule):
            run.require_scheduled(spared)
            run.require(NO_PROBE in run.reasons(), NO_PROBE)
    for run in refusals(programs, "clone"):
        require_serial(run, NO_THREADS)


def mappings(programs):
    for run in refusals(programs, "query"):
        run.require_scheduled(NEVER_UNDONE)
    for run in refusals(programs, "maps"):
        run.require_scheduled(["reduction"])
        run.require(NO_MAPS in run.reasons(), NO_MAPS)


def report(programs):
    warning = "spwave: warning: cannot write SPWAVE_REPORT"

    def require_warning(path, number, launcher=()):
        run = programs.run("p2p", [4], warning, launcher=launcher, SPWAVE_REPORT=path)
        expected = f"{warning} '{path}': {os.strerror(number)}"
        run.require(run.errors == [expected], expected)

    require_warning(f"{programs.prefix}.missing/report", errno.ENOENT)
    require_warning(f"{programs.prefix}.serial/report", errno.ENOTDIR)
    require_warning(os.path.dirname(programs.prefix), errno.EISDIR)
    require_warning("/dev/full", errno.ENOSPC)
    for blocks in 0, 1, 8:
        require_warning(f"{programs.prefix}.cut", errno.EFBIG, ulimit("-f", blocks))


def reloading(programs):
    first, second = (f"{programs.prefix}.{name}.{{}}.so" for name in ("one", "two"))
    libraries = [first, first, second, first, second]
    for schedule, variables in [
        *((schedule, {}) for schedule in SCHEDULES),
        ("p2p", {"OMP_WAIT_POLICY": "active"}),
        ("p2p", {"ON_THREADS": 1}),
    ]:
        arguments = [calls_under(schedule), *libraries]
        # The preloaded library is of use to auto alone.
        variables |= {} if schedule == "auto" else {"LD_PRELOAD": ""}
        run = programs.run(schedule, arguments, "same address", **variables)
        run.require(len(run.errors) >= 2, "one library in the place of another")
        names = [loop["function"] for loop in run.loops if loop["scheduled_calls"]]
        run.require(names == KERNELS * len(libraries), "an entry for each load")


def gomp(programs, provider, *library):
    for schedule in SCHEDULES:
        calls = calls_under(schedule)
        run = programs.run(schedule, [calls, *library], provider)
        run.require(run.scheduled() >= NEVER_UNDONE, "schedules")
        run.require(schedule == "scramble" or most_threads(run) > 1, "threads")
        for loop in run.loops:
            run.require(loop["calls"] == 4 * calls, "calls from four places")
            # More than the one caller outside the region can account for.
            inside = loop["scheduled_calls"] > calls
            run.require(inside or loop["function"] not in NEVER_UNDONE, "more calls")


if __name__ == "__main__":
    prefix, scenario, *rest = sys.argv[1:]
    globals()[scenario](Programs(prefix), *rest)
