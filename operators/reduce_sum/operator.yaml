format: 1
summary: The sum of an array
class: ReduceSumAlgorithm
unit: G elements/s
variants: [f32]

interface: |
  template <class In, class Out> class ReduceSumAlgorithm {
   public:
    void reduce(const In* in, Out* out, int n, Out init);
  };

statement: |
  Write init + in[0] + ... + in[n - 1] to *out. In and Out are float.
  The error may be 0.5% of the larger of the exact result's magnitude and the 2-norm of the
  terms, so any order of summation in float passes. On the datasets `integers` and
  `dense_integers` partial sums are exact in float, and the result must be too, with +0 for zero.
  Where the right answer is an infinity or NaN, the output must be one too. Terms may have any scale
  at which nothing overflows. A contest's own data may have a mean, and then millions of terms need
  more than one running float.

parameters:
  n: size

tolerance: {relative: 0.005, absolute: 0}

datasets: [uniform, integers, special]

unranked:
  - {n: [1, 2, 3, 4, 5, 31, 33, 257, 1023, 1024, 1031, 5003, 30011, 200003]}
  - {n: 2^22+5}

drawn:
  datasets: {dense_integers: integers, scaled: special, outliers: special}
  at_ranked_sizes: [dense_integers]
  at_remainders: dense_integers
  cases:
    - {count: 60, sizes: {n: 1..2^16}, dataset: dense_integers}
    - {count: 60, sizes: {n: 1..2^16}, dataset: [scaled, outliers]}
    - {count: 18, sizes: {n: 2^16..2^22}, dataset: dense_integers}
    - {count: 6, sizes: {n: 2^16..2^22}, dataset: [scaled, outliers]}
    - {count: 1, sizes: {n: 2^22+1..5M}, dataset: dense_integers}
    - {count: 4, sizes: {n: 2^12..2^16}, multiple_of: 2^12, dataset: dense_integers}
    - {count: 2, sizes: {n: 2^16..2^19}, multiple_of: 2^16, dataset: dense_integers}
    - {count: 3, sizes: {n: 2^12..2^16}, multiple_of: 2^12, remainder: 1, dataset: dense_integers}
    - {count: 2, sizes: {n: 2^12..2^16}, multiple_of: 2^12, remainder: 2^12-1, dataset: dense_integers}
    - {count: 4, sizes: {n: 2^17..2^22}, multiple_of: 2^16, remainder: 1, dataset: dense_integers}
    - {count: 2, sizes: {n: 2^17..2^22}, multiple_of: 2^16, remainder: 2^16-1, dataset: dense_integers}

baseline: {n: 200M}
