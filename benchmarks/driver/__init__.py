"""Takes the measurements of benchmarks/run, and presents them."""
