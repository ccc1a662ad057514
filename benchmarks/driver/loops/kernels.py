"""The programs in benchmarks/loops, and their usual sizes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kernel:
    group: str
    name: str
    size: int
    dimensions: int  # The data grow as this power of the size.
    calls: int

    def scaled_size(self, scale: float) -> int:
        """The size that has `scale` times the usual amount of data."""
        size: float = self.size * scale ** (1 / self.dimensions)
        return max(1, round(size))


KERNELS = [
    Kernel("affine", "sor", size=2000, dimensions=2, calls=40),
    Kernel("affine", "seidel", size=99, dimensions=3, calls=50),
    Kernel("affine", "fission", size=1_000_000, dimensions=1, calls=30),
    Kernel("affine", "convolution", size=99, dimensions=3, calls=20),
    Kernel("affine", "matmul", size=600, dimensions=2, calls=2),
    Kernel("affine", "cholesky", size=1000, dimensions=2, calls=3),
    Kernel("privatization", "transpose", size=47, dimensions=3, calls=50),
    Kernel("privatization", "histogram", size=2_000_000, dimensions=1, calls=20),
    Kernel("privatization", "spmv", size=47, dimensions=3, calls=200),
    Kernel("privatization", "scatter", size=47, dimensions=3, calls=200),
    Kernel("privatization", "assembly", size=32, dimensions=3, calls=30),
    Kernel("privatization", "spgemm", size=32, dimensions=3, calls=20),
]
GROUPS = list(dict.fromkeys(kernel.group for kernel in KERNELS))
