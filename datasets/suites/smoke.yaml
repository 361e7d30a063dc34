# One small ranked case for each operator.
format: 1
name: smoke
operators:
  topk_pair:
    cases:
      - {n: 1M, k: 32, order: descending}
  sort_pair:
    cases:
      - {n: 1M, order: ascending}
  reduce_sum:
    cases:
      - {n: 1M}
  dot:
    cases:
      - {n: 1M}
  elementwise:
    cases:
      - {n: 1M}
  sincos:
    cases:
      - {n: 1M}
  gemm:
    cases:
      - {m: 256, n: m, k: m}
  topk_rows:
    cases:
      - {rows: 64, columns: 4096, k: 32, order: descending}
