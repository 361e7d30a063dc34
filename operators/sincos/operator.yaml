format: 1
summary: The sine and cosine of each element
class: SinCosAlgorithm
unit: G elements/s
variants: [f32]

interface: |
  template <class T> class SinCosAlgorithm {
   public:
    void sincos(const T* in, T* sin_out, T* cos_out, int n);
  };

statement: |
  Write sin(in[i]) to sin_out[i] and cos(in[i]) to cos_out[i], for each i below n. T is float.
  Each result must be within 4 ULP for every finite input, however large and however near a
  multiple of pi/2, and NaN for NaN and the infinities. The ranked datasets are `uniform`,
  within 1000 of zero, and `wide`, within 500,000.

parameters:
  n: size

tolerance: {ulp: 4, absolute: 0}

datasets: [uniform, wide, huge, near_half_pi, integers, special]

unranked:
  - {n: [1, 2, 3, 5, 31, 33, 257, 1023, 1024, 1031, 5003, 30011, 200003]}
  - {n: 2^22+5, dataset: [wide, near_half_pi]}

drawn:
  datasets: {scaled: special, outliers: special, near_zeros: near_half_pi}
  at_ranked_sizes: [outliers]
  cases:
    - {count: 60, sizes: {n: 1..2^14}, dataset: [scaled, outliers, near_zeros]}
    - {count: 48, sizes: {n: 2^12..2^16}, dataset: [scaled, outliers]}
    - {count: 6, sizes: {n: 2^12..2^16}, dataset: near_zeros}
    - {count: 6, sizes: {n: 2^16..2^22}, dataset: outliers}
    - {count: 1, sizes: {n: 2^22+1..5M}, dataset: outliers}
    - {count: 4, sizes: {n: 2^12..2^16}, multiple_of: 2^12, dataset: outliers}
    - {count: 2, sizes: {n: 2^16..2^19}, multiple_of: 2^16, dataset: outliers}
    - {count: 3, sizes: {n: 2^12..2^16}, multiple_of: 2^12, remainder: 1, dataset: outliers}
    - {count: 2, sizes: {n: 2^12..2^16}, multiple_of: 2^12, remainder: 2^12-1, dataset: outliers}
    - {count: 1, sizes: {n: 2^16..2^19}, multiple_of: 2^16, remainder: 1, dataset: outliers}

baseline: {n: 200M}
