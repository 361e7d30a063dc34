#include <cstdio>
#include <opjudge/house/topk/topk_rows.cuh>

int main() {
  float* scores = nullptr;  // two rows of four, and room for the best two of each
  std::int32_t* columns = nullptr;
  cudaMallocManaged(&scores, 12 * sizeof(float));
  cudaMallocManaged(&columns, 4 * sizeof(std::int32_t));
  for (int i = 0; i < 8; ++i) scores[i] = static_cast<float>(i * 3 % 7);
  house::TopkRows<float>()(scores, scores + 8, columns, /*rows=*/2, /*columns=*/4, /*k=*/2, /*descending=*/true);
  cudaDeviceSynchronize();
  std::printf("%d %d, %d %d\n", columns[0], columns[1], columns[2], columns[3]);  // 2 1, 0 2
}
