"""Smooths a Poisson problem that SciPy has built, with the extension's sweeps."""

# mypy: disable-error-code="import"
import argparse
import hashlib
import time

import numpy
import scipy.sparse
import sweep

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--grid", type=int, default=80, help="points along each axis")
parser.add_argument("--sweeps", type=int, default=300)
options = parser.parse_args()
if not 2 <= options.grid <= 256:
    parser.error("--grid needs an integer from 2 to 256")
if options.sweeps < 0:
    parser.error("--sweeps cannot be negative")

line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (options.grid,) * 2)
a = scipy.sparse.kronsum(scipy.sparse.kronsum(line, line), line, format="csr")
b = numpy.ones(a.shape[0])
x = numpy.zeros(a.shape[0])

start = time.perf_counter()
sweep.gauss_seidel(a.indptr, a.indices, a.data, b, x, options.sweeps)
seconds = time.perf_counter() - start

print("rows", a.shape[0])
print(f"residual {numpy.linalg.norm(b - a @ x) / numpy.linalg.norm(b):.3e}")
print("checksum", hashlib.sha256(x.tobytes()).hexdigest()[:16])
print(f"seconds {seconds:.3f}")
