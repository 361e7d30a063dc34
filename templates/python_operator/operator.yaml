format: 1
summary: The square of each element
statement: Write x[i] * x[i] to out[i] for each i.
variants: [f32]
parameters: {n: size}
unranked: {n: [1, 3, 1031]}  # further sizes are drawn from each entry's seed, up to the largest case
cases: {n: [1M, 2^22]}
