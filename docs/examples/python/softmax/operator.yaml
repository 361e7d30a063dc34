summary: The softmax of each row
variants: [f32, bf16]
parameters: {rows: size, columns: size}
datasets: [normal, wide]
unranked: {rows: [1, 37], columns: [1, 1031]}
cases: {rows: 1024, columns: [128, 1000]}
