"""Runs the pass over llvm-stress output, which must not crash it or break the IR.

    stress.py FIRST-SEED COUNT OPT...

Such code has no loop that SpWave would look at. So each function is also called
from a sparse loop and from a dense one, with its own loops and without them.
"""

import re
import subprocess
import sys

TARGET = 'target triple = "x86_64-unknown-linux-gnu"\n'
CALLER = """
define void @{name}(ptr %a, ptr %b, ptr %c, ptr %index, i64 %n, i32 %k, i8 %byte) {{
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %place = getelementptr inbounds i64, ptr %index, i64 %i
  %loaded = load i64, ptr %place
  %x = getelementptr inbounds [64 x double], ptr %a, i64 {subscript}
  %y = getelementptr inbounds [64 x double], ptr %b, i64 %i
  %z = getelementptr inbounds [64 x double], ptr %c, i64 %i
  call void @autogen_SD{seed}(ptr %x, ptr %y, ptr %z, i32 %k, i64 %loaded, i8 %byte)
  %old = load double, ptr %x
  %new = fadd double %old, 1.0
  store double %new, ptr %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}}
"""
PIPELINES = ["spwave,verify,default<O1>", "default<O2>"]


def variants(seed):
    size = [12, 25, 50, 150][seed % 4]
    command = ["llvm-stress", f"-seed={seed}", f"-size={size}"]
    code = TARGET + subprocess.check_output(command, text=True)
    callers = "".join(
        CALLER.format(name=name, subscript=subscript, seed=seed)
        for name, subscript in [("sparse", "%loaded"), ("dense", "%i")]
    )
    yield code + callers
    yield re.sub(r"br i1 \S+ label \S+ label", "br label", code) + callers


def main(first, count, *opt):
    transformed = refused = 0
    for seed in range(int(first), int(first) + int(count)):
        for code in variants(seed):
            for pipeline in PIPELINES:
                result = subprocess.run(
                    [*opt, f"-passes={pipeline}", "-disable-output"]
                    + ["-pass-remarks=spwave", "-pass-remarks-missed=spwave"],
                    input=code,
                    capture_output=True,
                    text=True,
                )
                if result.returncode:
                    print(code, result.stderr, sep="\n")
                    sys.exit(f"Seed {seed} fails in {pipeline}")
                transformed += result.stderr.count("loop parallelized")
                refused += result.stderr.count("loop stays serial")
    print(f"{count} seeds: {transformed} loops transformed, {refused} refused")


if __name__ == "__main__":
    main(*sys.argv[1:])
