// A right fp8 GEMM to mutate: each thread has two rows of one column, adds up stretches of k, and loads 16 bytes
// at a time where the rows are aligned.
#include <opjudge/fp8.hpp>
#include <opjudge/types.hpp>

constexpr int kSide = 16;
constexpr int kRows = 2;
constexpr int kPack = 16;
constexpr int kStretch = 128;

struct alignas(kPack) Pack {
  opjudge::fp8 elements[kPack];
};

__device__ float by_packs(const opjudge::fp8* left, const opjudge::fp8* right, int length) {
  float sum = 0;
  for (int pack = 0; pack < length / kPack; ++pack) {
    const Pack ours = reinterpret_cast<const Pack*>(left)[pack];
    const Pack theirs = reinterpret_cast<const Pack*>(right)[pack];
    for (int i = 0; i < kPack; ++i) sum += float(ours.elements[i]) * float(theirs.elements[i]);
  }
  return sum;
}

__device__ float by_elements(const opjudge::fp8* left, const opjudge::fp8* right, int length) {
  float sum = 0;
  for (int depth = 0; depth < length; ++depth) sum += float(left[depth]) * float(right[depth]);
  return sum;
}

__global__ void multiply(const opjudge::fp8* a, const opjudge::fp8* b, opjudge::bf16* c, int m, int n, int k) {
  const unsigned first_row = (blockIdx.y * kSide + threadIdx.y) * kRows;
  const unsigned column = blockIdx.x * kSide + threadIdx.x;
  if (column >= n) return;
  for (unsigned row = first_row; row < first_row + kRows && row < m; ++row) {
    float sum = 0;
    for (int top = 0; top < k; top += kStretch) {
      const int length = k - top < kStretch ? k - top : kStretch;
      const opjudge::fp8* left = a + row * k + top;
      const opjudge::fp8* right = b + column * k + top;
      sum += k % kPack == 0 ? by_packs(left, right, length) : by_elements(left, right, length);
    }
    c[row * n + column] = opjudge::bf16(sum);
  }
}

template <class T>
struct GemmAlgorithm;

template <>
struct GemmAlgorithm<opjudge::fp8> {
  void gemm(const opjudge::fp8* a, const opjudge::fp8* b, opjudge::bf16* c, int m, int n, int k) {
    const dim3 blocks((n + kSide - 1) / kSide, (m + kSide * kRows - 1) / (kSide * kRows));
    multiply<<<blocks, dim3(kSide, kSide)>>>(a, b, c, m, n, k);
  }
};
