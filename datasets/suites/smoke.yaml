# One small ranked case for each operator.
format: 1
name: smoke
operators:
  topk_pair:
    cases:
      - {n: 1M, k: 32, order: descending}
