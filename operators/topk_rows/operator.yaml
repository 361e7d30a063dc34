format: 1
summary: The k first keys of each row, with their columns
class: TopkRowsAlgorithm
unit: G elements/s
variants: [f32, f16, bf16]

interface: |
  template <class T> class TopkRowsAlgorithm {
   public:
    void topk(const T* keys, T* keys_out, int32_t* indices_out,
              int rows, int columns, int k, bool descending);
  };

statement: |
  `keys` is a row-major matrix of rows x columns; T is float, opjudge::f16 or opjudge::bf16.
  For each row alone, write the first k keys of a stable sort, bit for bit, and the columns that
  they came from. Both outputs are rows x k, and 1 <= k <= columns. Ascending order gives the
  smallest keys and descending order the largest. Equal keys keep their input order in both
  directions, and -0 equals +0. Keys include infinities and subnormals. The rows of one call
  may differ: masked with -Inf beyond ragged lengths, mostly zeros, or heavily tied.
  NaN keys come only if a contest enables the dataset `nan`, and order above +Inf.

parameters:
  rows: size
  columns: size
  k: {at_most: columns}
  order: [ascending, descending]

datasets: [uniform, normal, masked, sparse, tied, sorted, clustered, special, mixed]
optional_datasets: [nan]

unranked:
  - {rows: 1, columns: 1, k: 1, dataset: uniform}
  - {rows: 3, columns: [2, 33], k: columns}
  - {rows: 37, columns: 257, k: [1, 100]}
  - {rows: 130, columns: 256, k: 8}
  - {rows: 9, columns: 5003, k: 1024}
  - {rows: 5, columns: 30011, k: [50, columns], dataset: [uniform, mixed]}
  - {rows: 70001, columns: 5, k: 3, dataset: mixed}
  - {rows: 21, columns: 200003, k: [32, 2048], order: descending, dataset: mixed}
  - {rows: 1, columns: 2^22+5, k: 256, order: ascending, dataset: clustered}

drawn:
  datasets:
    scaled: special
  at_remainders: clustered
  cases:
    - {count: 96, sizes: {rows: 4..2^8, columns: 1..2^10, k: 1..2^10}, product: 1..2^15, dataset: [mixed, mixed, tied, scaled]}
    - {count: 48, sizes: {rows: 1..2^5, columns: 2^8..2^15, k: 1..2^12}, product: 2^10..2^17, dataset: [mixed, mixed, clustered]}
    - {count: 24, sizes: {rows: 1..2^12, columns: 1..2^14, k: 1..2^9}, product: 2^10..2^18}
    - {count: 8, sizes: {rows: 1..2^4, columns: 2^15..2^19, k: 1..2^13}, product: 2^17..2^21, dataset: [mixed, clustered]}
    - {count: 4, sizes: {rows: 2^10..2^17, columns: 1..2^9, k: 1..2^6}, product: 2^17..2^20, dataset: mixed}
    - {count: 6, sizes: {rows: 2^5..2^7, columns: 2^7..2^13, k: 1..2^8}, multiple_of: 2^5, dataset: [mixed, clustered]}
    - {count: 1, sizes: {rows: 2^6..2^9, columns: 2^13..2^17, k: 10..2^10}, product: 2^22+1..5M, dataset: mixed}
