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
  Sums and products must be correctly rounded, subnormals included. The cosine must be within
  4 ULP for every finite input. An infinity or NaN that is due must be one.

parameters:
  n: size

tolerance: {ulp: 4, absolute: 0}  # `ulp` is for cos alone

datasets: [uniform, integers, special]

unranked:
  - {n: [1, 2, 3, 5, 31, 33, 257, 1023, 1024, 1031, 5003, 30011, 200003]}
  - {n: 2^22+5, dataset: [uniform, special]}

baseline: {n: 200M}
