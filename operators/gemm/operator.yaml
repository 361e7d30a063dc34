format: 1
summary: The product of two matrices
class: GemmAlgorithm
unit: GFLOP/s
variants: [f16, bf16, f32, f64, c64, c128]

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
  unit roundoff. On the dataset `integers` it must be the exact result, rounded once to T.
  An infinity or NaN that is due must be one. A product counts 2mnk operations, or 8mnk if complex.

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

baseline: {m: 4000, n: m, k: m}
