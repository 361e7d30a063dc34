format: 1
summary: The k first key-value pairs in sorted order
class: TopkPairAlgorithm
unit: G elements/s
variants: [f32_u32]
optional_variants: [f16_u32, bf16_u32, f64_u32, i32_u32, i64_u32]

interface: |
  template <class K, class V> class TopkPairAlgorithm {
   public:
    void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out,
              int n, int k, bool descending);
  };

statement: |
  Given n keys (K is float) with a value each (V is uint32_t), write the first k pairs of a
  stable sort by key, bit for bit; 1 <= k <= n. Ascending order gives the smallest keys and
  descending order the largest. Equal keys keep their input order in both directions, and
  -0 equals +0. Keys include infinities and subnormals. Values are random, not indices.
  NaN keys come only if a contest enables the dataset `nan`, and order above +Inf.
  Where a contest asks for other variants, K is opjudge::f16, opjudge::bf16, double, int32_t or int64_t.

parameters:
  n: size
  k: {at_most: n}
  order: [ascending, descending]

datasets: [uniform, normal, sorted, reversed, equal, few_distinct, clustered, strided, shared_prefix, special]
optional_datasets: [nan]

unranked:
  - {n: [1, 2, 3], k: n}
  - {n: [2, 33], k: 1}
  - {n: 257, k: [100, n]}
  - {n: 1031, k: 1024}
  - {n: 5003, k: [1, n]}
  - {n: 30011, k: [50, 1024]}
  - {n: 200003, k: 256}
  - {n: 2^22+5, k: [32, 1024], dataset: [equal, clustered, strided, special]}

drawn:
  datasets:
    edges: uniform
    ties: few_distinct
    nearly_sorted: sorted
    special_ties: special
    infinite: special
    scaled: special
  at_ranked_sizes: [ties]
  at_remainders: edges
  cases:
    - {count: 144, sizes: {n: 1..2^13, k: 1..2^13}, dataset: [edges, ties, nearly_sorted, special_ties, infinite, scaled]}
    - {count: 72, sizes: {n: 2^8..2^15, k: 1..2^11}, dataset: [edges, ties, special_ties]}
    - {count: 32, sizes: {n: 2^10..2^16, k: 1..2^10}}
    - {count: 12, sizes: {n: 2^12..2^15, k: 1200..2^13}, dataset: ties}
    - {count: 4, sizes: {n: 2^15..2^17, k: 2^13..2^17}, dataset: [uniform, ties]}
    - {count: 12, sizes: {n: 2^16..2^19, k: 1..2^12}, dataset: [edges, ties, nearly_sorted, special_ties, infinite, scaled]}
    - {count: 6, sizes: {n: 2^19..2^22, k: 1..2^11}, dataset: [edges, ties, infinite]}
    - {count: 2, sizes: {n: 2^22+5, k: 10..2^10}, dataset: edges}
    - {count: 2, sizes: {n: 2^22+1..5M, k: 10..2^10}, dataset: edges}
    - {count: 4, sizes: {n: 2^12..2^16, k: 1..2^11}, multiple_of: 2^12, dataset: [edges, ties]}
    - {count: 2, sizes: {n: 2^16..2^19, k: 1..2^11}, multiple_of: 2^16, dataset: [edges, ties]}
    - {count: 3, sizes: {n: 2^12..2^16, k: 1..2^11}, multiple_of: 2^12, remainder: 1, dataset: edges}
    - {count: 2, sizes: {n: 2^12..2^16, k: 1..2^11}, multiple_of: 2^12, remainder: 2^12-1, dataset: edges}
    - {count: 1, sizes: {n: 2^16..2^19, k: 1..2^11}, multiple_of: 2^16, remainder: 1, dataset: edges}

baseline: {n: 200M, k: 100, order: descending}
