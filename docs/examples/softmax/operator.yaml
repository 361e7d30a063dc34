format: 1
summary: The softmax of each row
class: SoftmaxAlgorithm
variants: [f32]
interface: |
  template <class T> struct SoftmaxAlgorithm { void softmax(const T* in, T* out, int rows, int columns); };
statement: Write each row's exponentials over their sum, to a relative 1e-4. Inputs are within 100 of zero.
parameters: {rows: size, columns: size}
tolerance: {relative: 1e-4}
datasets: [uniform, normal]
unranked: {rows: [1, 37], columns: [1, 3, 1031]}
drawn: true
cases: {rows: 1024, columns: [128, 1000]}
