// The house kernels, at the sizes where they change their tiling or their method.
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

class House : public InFolder, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (const std::string obstacle = obstacle_to(GetParam()); !obstacle.empty()) GTEST_SKIP() << obstacle;
  }

  void expect_accepted(const std::string& name, const std::string& contest) const {
    write("contest.yaml", contest);
    const fs::path file = source_folder() / "submissions/house" / (name + (GetParam() == "cpu" ? ".cpp" : ".cu"));
    const Result result = opjudge({"run", file, "--mode", "correctness"}, {small_cache});
    EXPECT_EQ(result.status, 0) << result.out << result.err;
  }
};

TEST_P(House, TopkIsExactBeyondTheSuitesCases) {
  expect_accepted("topk_pair", R"(operators:
  topk_pair:
    datasets: [uniform, normal, sorted, reversed, equal, few_distinct, clustered, strided, shared_prefix, special, nan]
    cases:
      - {n: 300007, k: [1, 2048, 2049, 100003, n], dataset: [uniform, sorted, equal, strided, special, nan]}
      - {n: [300007, 1M], k: [1, 50, 528], dataset: [uniform, sorted, few_distinct, clustered, special, nan], backends: cuda}
      - {n: 2^25+1, k: [7, 2048, 70001], dataset: [uniform, sorted, equal, strided, special, nan], backends: cuda}
      - {n: 2^31-1, k: 1024, order: descending, dataset: [uniform, sorted], backends: cuda}
)");
}

TEST_P(House, SortIsExactBeyondTheSuitesCases) {
  expect_accepted("sort_pair", R"(operators:
  sort_pair:
    datasets: [uniform, sorted, equal, few_distinct, special, nan]
    cases:
      - {n: [4095, 4096, 4097, 8193, 300007], dataset: [uniform, sorted, equal, few_distinct, special, nan]}
      - {n: [2764800, 2764801, 2^25+1], dataset: [uniform, sorted, equal, few_distinct, special, nan], backends: cuda}
      - {n: 2^31-1, order: descending, dataset: uniform, backends: cuda}
)");
}

TEST_P(House, TopkAndSortAreExactForEveryKeyType) {
  const std::string rules =
      ":\n    variants: [f16_u32, bf16_u32, f64_u32, i32_u32, i64_u32]\n"
      "    datasets: [uniform, shared_prefix, special, nan]\n    cases:\n";
  expect_accepted("topk_pair", "operators:\n  topk_pair" + rules + R"(
      - {n: 300007, k: [50, 1024, 2049]}
      - {n: [2^20+3, 2^24], k: [100, 1024], dataset: [uniform, few_distinct], backends: cuda}
      - {n: 2^26+1, k: [7, 1024, 70001], dataset: [uniform, sorted, equal, nan], backends: cuda}
)");
  expect_accepted("sort_pair", "operators:\n  sort_pair" + rules + R"(
      - {n: 70001}
      - {n: 2^25+1, dataset: [uniform, shared_prefix, nan], backends: cuda}
)");
}

TEST_P(House, TopkByRowsIsExactBeyondTheSuitesCases) {
  expect_accepted("topk_rows", R"(operators:
  topk_rows:
    datasets: [uniform, mixed, special, nan]
    cases:
      - {rows: 67, columns: [255, 257, 8191], k: [1, 32, 33, 255], dataset: [mixed, nan]}
      - {rows: 67, columns: [248, 256, 512, 1023, 1032, 4096], k: [8, 16, 32], dataset: [uniform, mixed, nan], backends: cuda}
      - {rows: [1, 67, 140], columns: 400003, k: [50, 2048], dataset: uniform, backends: cuda}
      - {rows: [1, 19, 140], columns: [32771, 400003], k: [1, 256, 1024, 2048, 4099], dataset: [mixed, nan], backends: cuda}
      - {rows: 3, columns: 2^24+1, k: [7, 2049], dataset: [uniform, mixed], backends: cuda}
)");
}

TEST_P(House, GemmIsRightWithRaggedAndShallowTiles) {
  expect_accepted("gemm", R"(operators:
  gemm:
    cases:
      - {m: 203, n: [40, 42], k: [8, 1032], dataset: [uniform, integers, special]}
      - {m: 2100, n: 2312, k: [8, 72, 648, 2120], dataset: [uniform, integers, special], backends: cuda}
      - {m: [900, 1000], n: [1000, 1008], k: [8, 400, 1000], dataset: [uniform, integers], backends: cuda}
      - {m: [1100, 1], n: [1032, 40008], k: 200, dataset: [uniform, integers], backends: cuda}
)");
}

TEST_P(House, Fp8GemmIsRightWithEveryTiling) {
  expect_accepted("gemm", R"(operators:
  gemm:
    variants: fp8
    cases:
      - {m: 203, n: [40, 302], k: [16, 528], dataset: [uniform, integers, special]}
      - {m: [1, 203, 1100, 2100, 2600], n: [40, 1032, 2312], k: [16, 144, 2128], dataset: [uniform, integers, special], backends: cuda}
)");
}

INSTANTIATE_TEST_SUITE_P(On, House, ::testing::Values("cpu", "cuda"),
                         [](const auto& backend) { return backend.param; });

}  // namespace
}  // namespace opjudge::testing
