"""Configures lit. Name tests by their place in the build tree:

    /usr/lib/llvm-22/bin/lit -v build/test/examples/pcg-solve.test
"""

import ctypes
import fcntl
import os
import platform
import shlex
import shutil
import struct

import lit.formats

config = globals()["config"]  # Provided by lit.

config.name = "SpWave"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".f90", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_root, "test")

# --param prefix=DIR tests the SpWave in DIR/lib and DIR/share, and writes the
# tests' files to DIR/test.
prefix = os.path.abspath(
    globals()["lit_config"].params.get("prefix", config.build_root)
)
config.test_exec_root = os.path.join(prefix, "test")
if prefix != config.build_root:
    # The hand-written callers are linked to the build's runtime.
    config.environment["LD_LIBRARY_PATH"] = os.path.join(prefix, "lib")

# FileCheck, not, count and split-file come from the same LLVM as the compilers.
config.environment["PATH"] = os.pathsep.join(
    [config.llvm_tools, config.environment["PATH"]]
)

with open("/proc/cpuinfo", encoding="utf-8") as processors:
    config.available_features.update({"fma"}.intersection(processors.read().split()))
if shutil.which(f"qemu-{os.uname().machine}"):
    config.available_features.add("qemu")


def can_track_pages():
    """Whether there is userfaultfd, with asynchronous write protection."""
    number = {"x86_64": 323, "aarch64": 282}.get(platform.machine(), -1)
    user_mode_only, uffdio_api = 1, 0xC018AA3F
    handle = ctypes.CDLL(None).syscall(number, user_mode_only)
    if handle < 0:
        return False
    try:
        fcntl.ioctl(handle, uffdio_api, struct.pack("3Q", 0xAA, 1 << 15, 0))
        return True
    except OSError:
        return False
    finally:
        os.close(handle)


if len(os.sched_getaffinity(0)) > 1:
    config.available_features.add("two-processors")
if can_track_pages():
    config.available_features.add("page-tracking")


def tool(name):
    return shlex.quote(os.path.join(config.llvm_tools, name))


def built(path):
    return shlex.quote(os.path.join(config.build_root, path))


def installed(path):
    return shlex.quote(os.path.join(prefix, path))


plugin = installed("lib/libSpWave.so")
compare = "%python %root/test/Inputs/compare.py"
config.substitutions += [
    # Builds a C test with and without the plugin, for the next two to run.
    (
        "%build-both",
        "%clang -O2 -g -Wall -Wextra -Werror %s -lm -o %t.serial && "
        "%clang -O2 -g -fverify-intermediate-code %spwave %s -lm -o %t.spwave",
    ),
    ("%compare-by-line", f"{compare} --by-line %t.serial %t.spwave"),
    ("%compare", f"{compare} %t.serial %t.spwave"),
    ("%clangxx", tool("clang++")),
    ("%clang", tool("clang")),
    ("%flang", tool("flang")),
    ("%opt", f"{tool('opt')} -load-pass-plugin={plugin}"),
    ("%plugin", plugin),
    ("%spwave", "--config=" + installed("share/spwave/spwave.cfg")),
    ("%measure", "--config=" + installed("share/spwave/spwave-measure.cfg")),
    ("%advise", "--config=" + installed("share/spwave/spwave-advise.cfg")),
    ("%build-tree", built("")),
    ("%report", installed("bin/spwave-report")),
    ("%pcg", built("test/pcg")),
    ("%abi-tests", built("test/runtime/RuntimeAbiTests")),
    ("%python", shlex.quote(config.python)),
    ("%root", shlex.quote(config.source_root)),
]
