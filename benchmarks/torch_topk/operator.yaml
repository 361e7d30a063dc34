# torch.topk as an operator's reference, so that the judge times it as it times the house kernel.
summary: The k greatest keys of each row
variants: [f32, bf16]
parameters: {rows: size, columns: size, k: {at_most: columns}}
drawn: false
cases:
  - {rows: [1, 64], columns: 131072, k: 50}
  - {rows: 256, columns: 131072, k: 1024}
  - {rows: 128, columns: 163840, k: 2048}
  - {rows: 16384, columns: 256, k: 8}
  - {rows: 4096, columns: 4096, k: 32}
