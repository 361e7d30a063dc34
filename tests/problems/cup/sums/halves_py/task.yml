files:
  - {"name": "submission.py", "source": "@SUBMISSION@"}
  - {"name": "reference.py", "source": "reference.py"}
  - {"name": "utils.py", "source": "../closeness.py"}
description: Scales a vector into the buffer that is given, and returns that and its sum.
ranking_by: mean
tests:
  - {"N": 1, "seed": 1, "negate": True}
benchmarks:
  - {"N": 100, "seed": 2}
  - {"N": 3000, "seed": 3}
