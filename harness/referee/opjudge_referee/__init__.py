"""The referee's side of operators that are written in Python, and of other benchmarks' problems."""
