format: 1
summary: The square of each element
class: TemplateAlgorithm
variants: [f32]
interface: |
  template <class T> struct TemplateAlgorithm { void run(const T* in, T* out, int n); };
statement: Write in[i] * in[i] to out[i] for each i below n, to within 1 ULP. T is float.
parameters: {n: size}
tolerance: {ulp: 1}
datasets: [uniform, integers]
unranked: {n: [1, 2, 3, 257, 1031, 200003]}
cases: {n: [1M, 2^22]}
drawn: true  # also check sizes drawn from each entry's seed, within those above
