# The full sweep.
format: 1
name: contest
operators:
  topk_pair:
    cases:
      - {n: [1M, 2^27], k: [32, 50, 100, 256, 1024], order: [ascending, descending]}
      - {n: [2^29, 2^30], k: [32, 50, 100, 256, 1024], order: [ascending, descending], backends: [cuda, hip, maca]}
  sort_pair:
    cases:
      - {n: 1M, order: [ascending, descending]}
      - {n: 2^24, order: [ascending, descending], backends: cpu}
      - {n: [2^27, 2^29, 2^30], order: [ascending, descending], backends: [cuda, hip, maca]}
  reduce_sum:
    cases:
      - {n: [1M, 2^27]}
      - {n: [2^29, 2^30], backends: [cuda, hip, maca]}
  dot:
    cases:
      - {n: [1M, 2^24]}
      - {n: 2^27, backends: cpu}
      - {n: 200M, backends: [cuda, hip, maca]}
  elementwise:
    cases:
      - {n: [1M, 2^24]}
      - {n: 200M, backends: [cuda, hip, maca]}
  sincos:
    cases:
      - {n: [393216, 2^24], dataset: [uniform, wide]}
      - {n: 200M, dataset: [uniform, wide], backends: [cuda, hip, maca]}
  gemm:
    cases:
      - {m: [512, 1024], n: m, k: m}
      - {m: [2048, 4000, 4096, 8192], n: m, k: m, backends: [cuda, hip, maca]}
  topk_rows:
    cases:
      - {rows: [1, 64], columns: 131072, k: 50, order: descending}
      - {rows: 256, columns: 131072, k: 1024, order: descending, backends: [cuda, hip, maca]}
      - {rows: 128, columns: 163840, k: 2048, order: descending, backends: [cuda, hip, maca]}
      - {rows: 32, columns: 163840, k: 2048, order: descending, backends: cpu}
      - {rows: 16384, columns: 256, k: 8, order: descending}
      - {rows: 4096, columns: 4096, k: 32, order: descending, backends: [cuda, hip, maca]}
      - {rows: 1024, columns: 4096, k: 32, order: descending, backends: cpu}
