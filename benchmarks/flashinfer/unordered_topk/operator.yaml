# topk_rows without its rules on order and ties, which FlashInfer's fastest mode does not keep.
summary: The k greatest keys of each row and their columns, in any order
class: TopkRowsAlgorithm
variants: [f32, bf16]
parameters: {rows: size, columns: size, k: {at_most: columns}}
datasets: [uniform, normal]
drawn: false
cases:
  - {rows: [1, 64], columns: 131072, k: 50, dataset: [uniform, normal]}
  - {rows: 256, columns: 131072, k: 1024, dataset: [uniform, normal]}
  - {rows: 128, columns: 163840, k: 2048, dataset: [uniform, normal]}
  - {rows: 16384, columns: 256, k: 8, dataset: [uniform, normal]}
  - {rows: 4096, columns: 4096, k: 32, dataset: [uniform, normal]}
