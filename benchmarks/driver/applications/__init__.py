"""The NAS Parallel Benchmarks and HPCG, with SpWave and with their own OpenMP."""
