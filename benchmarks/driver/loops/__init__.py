"""Takes the measurements of benchmarks/loops/run, and presents them."""
