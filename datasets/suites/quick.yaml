# A few mid-sized ranked cases for each operator.
format: 1
name: quick
operators:
  topk_pair:
    cases:
      - {n: 1M, k: [32, 1024], order: descending}
      - {n: 2^22, k: 256, order: ascending, backends: cpu}
      - {n: 2^24, k: [32, 1024], order: ascending, backends: [cuda, hip, maca]}
  sort_pair:
    cases:
      - {n: 1M, order: ascending}
      - {n: 2^21, order: descending, backends: cpu}
      - {n: 2^24, order: descending, backends: [cuda, hip, maca]}
  reduce_sum:
    cases:
      - {n: [1M, 2^24]}
  dot:
    cases:
      - {n: [1M, 2^24]}
  elementwise:
    cases:
      - {n: 1M}
      - {n: 2^22, backends: cpu}
      - {n: 2^24, backends: [cuda, hip, maca]}
  sincos:
    cases:
      - {n: 393216, dataset: [uniform, wide]}
      - {n: 2^22, backends: cpu}
      - {n: 2^24, backends: [cuda, hip, maca]}
  gemm:
    cases:
      - {m: [256, 512], n: m, k: m, backends: cpu}
      - {m: [512, 2048], n: m, k: m, backends: [cuda, hip, maca]}
  topk_rows:
    cases:
      - {rows: 16, columns: 131072, k: 50, order: descending}
      - {rows: 4096, columns: 256, k: 8, order: descending}
