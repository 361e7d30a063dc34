format: 1
summary: The product of two matrices
class: GemmAlgorithm
unit: GFLOP/s
variants: [f16, bf16, f32, f64, c64, c128]
optional_variants: [fp8]

interface: |
  template <class T> class GemmAlgorithm {
   public:
    void gemm(const T* a, const T* b, T* c, int m, int n, int k);
  };

statement: |
  Write c[m][n] = a[m][k] * b[k][n], all row-major and dense. T is opjudge::f16, opjudge::bf16,
  float, double, opjudge::c64 or opjudge::c128, from <opjudge/types.hpp>. Each type is a variant
  with a board of its own; to implement only some, constrain or specialize the template.
  Keep sums in float at least, and in double for f64 and c128; TF32 is too coarse for f32.
  An element may be off by 16 u |row of a| |column of b| + 2 u_out |exact| + the type's smallest
  subnormal, where |.| is the 2-norm, u is 2^-24 (2^-53 for f64 and c128) and u_out is T's own
  unit roundoff. On the dataset `integers` it must be the exact result, rounded once to T, with
  +0 for zero if T is real. Where the right answer is an infinity or NaN, the output must be one
  too. Rows and columns may have any scale in T's range. A product counts 2mnk operations, or 8mnk
  if complex.

  The variant fp8 is judged only where it is named. T is then opjudge::fp8, the format e4m3, from
  <opjudge/fp8.hpp>; c is opjudge::bf16*; and b is stored as n x k, so that
  c[i][j] = the sum over d of a[i][d] * b[j][d]. There are no scale factors. Matrix units may keep
  sums in 14 bits if these are added to a float at least once in every 128 of k. To allow for
  that, u is 2^-24 + 2^-15 / sqrt(ceil(k / 128)). u_out and the smallest subnormal are bf16's.

parameters:
  m: size
  n: size
  k: size

tolerance: {factor: 16, absolute: 0}

datasets: [uniform, integers, special]

unranked:
  - {m: [1, 2, 3], n: m, k: m}
  - {m: 2, n: 3, k: 5}
  - {m: 17, n: 1, k: 33}
  - {m: 1, n: 19, k: 7}
  - {m: 33, n: 65, k: 1}
  - {m: 64, n: 64, k: 64}
  - {m: 127, n: 131, k: 67}
  - {m: 9, n: 5, k: 4099}
  - {m: 257, n: 513, k: 129}
  - {m: 520, n: 264, k: 136}

drawn:
  datasets: {scaled: special, outliers: special}
  at_ranked_sizes: [scaled]
  at_remainders: integers
  cases:
    - {count: 48, sizes: {m: 1..300, n: 1..300, k: 1..600}, product: 1..2^19, dataset: [scaled, outliers]}
    - {count: 24, sizes: {m: 1..2^13, n: 1..2^13, k: 1..2^13}, product: 2^12..2^20, dataset: [uniform, integers]}
    - {count: 8, sizes: {m: 32..1100, n: 32..1100, k: 16..1100}, product: 2^20..2^23}
    - {count: 12, sizes: {m: 32..200, n: 32..200, k: 32..200}, multiple_of: 32, but_one: true, product: 1..2^19}
    - {count: 6, sizes: {m: 128..255, n: 128..255, k: 128..255}, multiple_of: 128, but_one: true}
    - {count: 1, sizes: {m: 16..256, n: 16..256, k: 16..256}, multiple_of: 16, product: 1..2^19, every_order: true}
    - {count: 1, sizes: {m: 64..320, n: 64..320, k: 64..320}, multiple_of: 64, product: 1..2^22, every_order: true}
    - {count: 1, sizes: {m: 128..384, n: 128..384, k: 128..384}, multiple_of: 128, every_order: true}
    - {count: 1, sizes: {m: 256..512, n: 256..512, k: 256..512}, multiple_of: 256, product: 1..2^25, every_order: true}
    - {count: 3, sizes: {m: 1..64, n: 1..64, k: 1..64}, multiple_of: 64, but_one: true, remainder: 1}
    - {count: 3, sizes: {m: 64..200, n: 64..200, k: 64..200}, multiple_of: 64, but_one: true, remainder: 1}
    - {count: 3, sizes: {m: 64..200, n: 64..200, k: 64..200}, multiple_of: 64, but_one: true, remainder: 63}
    # Tiles are chosen by how many fill a GPU.
    - {count: 3, sizes: {m: 512..3072, n: 512..3072, k: 8..1024}, product: 2^26..2^31, backends: [cuda, hip, maca]}

baseline: {m: 4000, n: m, k: m}
