"""Builds the fuzzer's programs, for the host or for AArch64 under qemu."""

import functools
import os
import subprocess
from pathlib import Path

INPUTS = Path(__file__).resolve().parent / "Inputs"
CALLS = 12  # Of each loop, in each run.
TRAINING = "-fprofile-use"
# Each lets the compiler change results, and so differ from itself.
RELAXING = {
    "-Ofast",
    "-ffast-math",
    "-funsafe-math-optimizations",
    "-fassociative-math",
    "-freciprocal-math",
    "-fno-signed-zeros",
    "-ffinite-math-only",
    "-fapprox-func",
}
# With these, every optimization level gives the same bits.
EXACT = ["-ffp-contract=off", "-fno-builtin", "-DIGNORE_PRAGMAS"]
SANITIZED = ["-O0", "-fsanitize=undefined,address", "-fno-sanitize-recover=all"]
AARCH64 = "aarch64-linux-gnu"
# Debian's cross toolchain has no runtime for profiles.
ON_AARCH64 = {
    "-march=native": ["-mcpu=neoverse-v1"],
    "-mprefer-vector-width=256": [],
    TRAINING: [],
}


class Failure(Exception):
    """`seed` is the loop at fault, if that is known."""

    def __init__(self, message, seed=None):
        super().__init__(message)
        self.seed = seed


def is_relaxed(flags):
    return bool(RELAXING.intersection(flags))


def is_fortran(source):
    return source.suffix == ".f90"


class Builder:
    """A method that builds a program returns the command that runs it."""

    def __init__(self, options, directory):
        self.options = options
        self.directory = directory
        self.clang, self.emulator = [options.clang], []
        if options.aarch64:
            self.clang.append(f"--target={AARCH64}")
            self.emulator = ["qemu-aarch64", "-L", f"/usr/{AARCH64}"]

    def execute(self, command, environment=None):
        try:
            return subprocess.run(
                command,
                cwd=self.directory,
                env=environment,
                capture_output=True,
                text=True,
                timeout=self.options.timeout,
            )
        except subprocess.TimeoutExpired as expired:
            raise Failure(f"{command[0]} timed out") from expired

    def require(self, *command, environment=None):
        result = self.execute(command, environment)
        if result.returncode:
            raise Failure(f"{Path(command[0]).name} failed:\n{result.stderr}")
        return result.stdout

    @functools.cache
    def tool(self, name):
        """A program of the same LLVM as clang."""
        resources = self.require(self.options.clang, "-print-resource-dir").strip()
        return Path(resources).parents[2] / "bin" / name

    @functools.cache
    def driver_object(self, name):
        target = (self.directory / name).with_suffix(".o")
        self.require(*self.clang, "-O2", "-c", INPUTS / name, "-o", target)
        return target

    def write(self, files, driver):
        """Returns the paths of a program's sources and of its driver's objects."""
        for name, text in files.items():
            (self.directory / name).write_text(text)
        objects = [self.driver_object(name) for name in ("driver.c", driver)]
        return [self.directory / name for name in files] + objects

    def compile(self, source, flags, *more):
        if source.suffix == ".o":
            return source
        compiler = [*self.clang, f"-I{INPUTS}", "-fverify-intermediate-code"]
        if is_fortran(source):
            compiler = [self.tool("flang")]
        target = source.with_suffix(".o")
        self.require(*compiler, "-w", *flags, *more, "-c", source, "-o", target)
        return target

    def link(self, name, sources, objects, flags):
        program, fortran = self.directory / name, any(map(is_fortran, sources))
        # ld.bfd would need a plugin of its own for link-time optimization.
        command = [*self.clang, "-w", "-fuse-ld=lld", "-Wl,--threads=1", *flags]
        self.require(*command, *objects, "-lm", "-o", program)
        no_errno = fortran or "-fno-math-errno" in flags or is_relaxed(flags)
        return [*self.emulator, program, str(CALLS), *["no-errno"] * no_errno]

    def plain(self, sources, flags):
        objects = [self.compile(source, flags) for source in sources]
        return self.link("plain", sources, objects, flags)

    def transformed(self, sources, flags):
        config = f"--config={self.options.config}"
        more = ["-mllvm", "-spwave-options=offload"] * self.options.offload
        objects = [self.compile(source, flags, config, *more) for source in sources]
        return self.link("transformed", sources, objects, [*flags, config])

    def trained(self, sources, flags):
        """The flags for this target, with a profile if they ask for one."""
        if self.options.aarch64:
            return [new for flag in flags for new in ON_AARCH64.get(flag, [flag])]
        if TRAINING not in flags:
            return flags
        flags = [flag for flag in flags if flag != TRAINING]
        raw, merged = (self.directory / f"loops.prof{end}" for end in ("raw", "data"))
        program = self.plain(sources, [*flags, "-fprofile-generate"])
        self.require(*program, environment=os.environ | {"LLVM_PROFILE_FILE": str(raw)})
        self.require(self.tool("llvm-profdata"), "merge", raw, "-o", merged)
        return [*flags, f"{TRAINING}={merged}"]

    def sanitized_object(self, source, flags):
        """Flang has no sanitizers, so its IR is instrumented by clang."""
        if is_fortran(source):
            bitcode = source.with_suffix(".bc")
            self.require(self.tool("flang"), "-emit-llvm", "-c", source, "-o", bitcode)
            marking = ["-passes=forceattrs", "-force-attribute=sanitize_address"]
            self.require(self.tool("opt"), *marking, bitcode, "-o", bitcode)
            source = bitcode
        return self.compile(source, flags)

    def sanitized_and_optimized(self, sources, flags):
        """Flang has no exact mode, so for Fortran both are the sanitized one."""
        flags = [flag for flag in flags if flag not in {TRAINING, *RELAXING}] + EXACT
        kept = [flag for flag in flags if flag.startswith(("-m", "-fno-math-errno"))]
        checked = kept + SANITIZED + EXACT
        objects = [self.sanitized_object(source, checked) for source in sources]
        sanitized = self.link("sanitized", sources, objects, checked)
        if any(map(is_fortran, sources)):
            return sanitized, sanitized
        return sanitized, self.plain(sources, flags)
