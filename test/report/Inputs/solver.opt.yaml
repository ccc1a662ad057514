--- !Passed
Pass: spwave
Name: Parallelized
DebugLoc: { File: solver.c, Line: 2, Column: 3 }
Function: sweep
Args:
  - String: 'loop parallelized '
  - String: as wavefronts
  - String: ' (inspector: '
  - Inspector: direct
  - String: ')'
  - Family: wavefronts
  - Verifies: rowptr never decreases
  - Verifies: 'diag(i) <= rowptr(i + 1)'
  - Relation: 'x: flow { i -> i'' : i < i'' and i = from(i'') }'
...
--- !Passed
Pass: spwave
Name: Parallelized
DebugLoc: { File: solver.c, Line: 5, Column: 3 }
Function: sweep
Args:
  - String: 'loop parallelized '
  - String: as a reduction
  - String: ' (inspector: '
  - Inspector: direct
  - String: ')'
  - Family: wavefronts
...
--- !Passed
Pass: spwave
Name: Parallelized
DebugLoc: { File: solver.c, Line: 5, Column: 3 }
Function: sweep
Args:
  - String: 'loop parallelized '
  - String: as independent iterations
  - String: ' (inspector: '
  - Inspector: direct
  - String: ', copy: '
  - Copy: '1'
  - String: ')'
  - Family: wavefronts
...
--- !Passed
Pass: spwave
Name: Parallelized
DebugLoc: { File: solver.c, Line: 2, Column: 3 }
Function: _ZN2ns2LuIdE5solveIiEEvPT_
Args:
  - String: 'loop parallelized '
  - String: as wavefronts
  - String: ' (inspector: '
  - Inspector: direct
  - String: ')'
  - Family: wavefronts
...
--- !Missed
Pass: licm
Name: Other
Function: sweep
Args:
  - String: from another pass
...
--- !Missed
Pass: spwave
Name: UnknownCall
DebugLoc: { File: solver.c, Line: 10, Column: 3 }
Function: logged
Args:
  - String: 'loop stays serial: '
  - Reason: it calls a function whose effects are unknown (log_row)
  - String: '; see '
  - Cause: 'solver.c:12:5'
    DebugLoc: { File: solver.c, Line: 12, Column: 5 }
...
