"""Speed, memory and downstream effect, each as ratios within one run: `python -m benchmarks --help`."""
