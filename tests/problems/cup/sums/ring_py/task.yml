files:
  - {"name": "submission.py", "source": "@SUBMISSION@"}
multi_gpu: true
tests: [{"world_size": 8, "seed": 1}]
benchmarks: [{"world_size": 8, "seed": 2}]
