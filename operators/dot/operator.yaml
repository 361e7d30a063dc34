format: 1
summary: The dot product of two arrays
class: DotAlgorithm
unit: G elements/s
variants: [f32]

interface: |
  template <class T> class DotAlgorithm {
   public:
    void dot(const T* a, const T* b, T* out, int n);
  };

statement: |
  Write a[0] * b[0] + ... + a[n - 1] * b[n - 1] to *out. T is float.
  The error may be 0.5% of the larger of the exact result's magnitude and the 2-norm of the
  terms, so any order of summation in float passes. On the dataset `integers` every partial sum
  is exact in float, and the result must be too. An infinity or NaN that is due must be one.

parameters:
  n: size

tolerance: {relative: 0.005, absolute: 0}

datasets: [uniform, integers, special]

unranked:
  - {n: [1, 2, 3, 4, 5, 31, 33, 257, 1023, 1024, 1031, 5003, 30011, 200003]}
  - {n: 2^22+5}

baseline: {n: 200M}
