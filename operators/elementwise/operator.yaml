format: 1
summary: One operation on each element
class: ElementwiseAlgorithm
unit: G elements/s
variants: [add, multiply, cos, add_inplace, add_scalar]

interface: |
  template <class T> class ElementwiseAlgorithm {
   public:
    void add(const T* a, const T* b, T* out, int n);
    void multiply(const T* a, const T* b, T* out, int n);
    void cos(const T* a, T* out, int n);
    void add_inplace(T* a, const T* b, int n);
    void add_scalar(const T* a, T scalar, T* out, int n);
  };

statement: |
  For each i below n: out[i] = a[i] + b[i], a[i] * b[i], cos(a[i]) or a[i] + scalar, or
  a[i] += b[i]. T is float. Each method is a variant with a board of its own; implement any of them.
  Sums and products must be correctly rounded, subnormals and the sign of zero included. The
  cosine must be within 4 ULP for every finite input. Where the right answer is an infinity or NaN,
  the output must be one too.

parameters:
  n: size

tolerance: {ulp: 4, absolute: 0}  # `ulp` is for cos alone

datasets: [uniform, integers, special]

unranked:
  - {n: [1, 2, 3, 5, 31, 33, 257, 1023, 1024, 1031, 5003, 30011, 200003]}
  - {n: 2^22+5, dataset: [uniform, special]}

drawn:
  datasets: {scaled: special, outliers: special, near_zeros: special}
  at_ranked_sizes: [outliers]
  cases:
    - {count: 56, sizes: {n: 1..2^14}, dataset: [scaled, outliers]}
    - {count: 12, sizes: {n: 2^12..2^16}, dataset: [outliers, special]}
    - {count: 32, sizes: {n: 16..2^10}, dataset: [scaled, special], variants: add_scalar}
    - {count: 48, sizes: {n: 16..2^10}, dataset: outliers, variants: add_scalar}
    - {count: 8, sizes: {n: 2^11..2^14}, dataset: near_zeros, variants: cos}
    - {count: 6, sizes: {n: 2^16..2^22}, dataset: outliers}
    - {count: 1, sizes: {n: 2^22+1..5M}, dataset: outliers}
    - {count: 4, sizes: {n: 2^12..2^16}, multiple_of: 2^12, dataset: outliers}
    - {count: 2, sizes: {n: 2^16..2^19}, multiple_of: 2^16, dataset: outliers}
    - {count: 3, sizes: {n: 2^12..2^16}, multiple_of: 2^12, remainder: 1, dataset: outliers}
    - {count: 2, sizes: {n: 2^12..2^16}, multiple_of: 2^12, remainder: 2^12-1, dataset: outliers}
    - {count: 1, sizes: {n: 2^16..2^19}, multiple_of: 2^16, remainder: 1, dataset: outliers}

baseline: {n: 200M}
