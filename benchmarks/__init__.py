"""Speed and quality measured on the shared data sets. See docs/benchmarks.md."""
