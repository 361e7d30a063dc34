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
