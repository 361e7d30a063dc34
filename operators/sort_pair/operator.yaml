format: 1
summary: Key-value pairs in sorted order
class: SortPairAlgorithm
unit: G elements/s
variants: [f32_u32]
optional_variants: [f16_u32, bf16_u32, f64_u32, i32_u32, i64_u32]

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
  Where a contest asks for other variants, K is opjudge::f16, opjudge::bf16, double, int32_t or int64_t.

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

drawn:
  datasets:
    edges: uniform
    ties: few_distinct
    nearly_sorted: sorted
    special_ties: special
    infinite: special
    scaled: special
  at_ranked_sizes: [ties]
  cases:
    - {count: 192, sizes: {n: 1..2^14}, dataset: [ties, nearly_sorted, special_ties, scaled]}
    - {count: 24, sizes: {n: 2^10..2^17}, dataset: [edges, ties, nearly_sorted, special_ties, infinite, scaled]}
    - {count: 4, sizes: {n: 2^17..2^21}, dataset: [ties, scaled]}
    - {count: 1, sizes: {n: 2^22+1..5M}, dataset: edges}
    - {count: 4, sizes: {n: 2^12..2^16}, multiple_of: 2^12, dataset: ties}
    - {count: 2, sizes: {n: 2^16..2^19}, multiple_of: 2^16, dataset: ties}
    - {count: 3, sizes: {n: 2^12..2^16}, multiple_of: 2^12, remainder: 1, dataset: ties}
    - {count: 2, sizes: {n: 2^12..2^16}, multiple_of: 2^12, remainder: 2^12-1, dataset: ties}
    - {count: 1, sizes: {n: 2^16..2^19}, multiple_of: 2^16, remainder: 1, dataset: ties}

baseline: {n: 200M, order: ascending}
