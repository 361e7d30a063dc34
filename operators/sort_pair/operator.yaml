format: 1
summary: Key-value pairs in sorted order
class: SortPairAlgorithm
unit: G elements/s
variants: [f32_u32]

interface: |
  template <class K, class V> class SortPairAlgorithm {
   public:
    void sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out,
              int n, bool descending);
  };

statement: |
  Given n keys (K is float) with a value each (V is uint32_t), write all n pairs sorted by key,
  bit for bit. The sort is stable: equal keys keep their input order in both directions, and
  -0 equals +0. Keys include infinities and subnormals. Values are random, not indices.
  NaN keys come only if a contest enables the dataset `nan`, and order above +Inf.

parameters:
  n: size
  order: [ascending, descending]

datasets: [uniform, normal, sorted, reversed, equal, few_distinct, clustered, strided, shared_prefix, special]
optional_datasets: [nan]

unranked:
  - {n: [1, 2, 3, 33, 257, 1024, 1031, 5003, 30011]}
  - {n: 200003, dataset: [uniform, few_distinct, special]}
  - {n: 2^22+5, order: ascending, dataset: special}
  - {n: 2^22+5, order: descending, dataset: shared_prefix}

baseline: {n: 200M, order: ascending}
