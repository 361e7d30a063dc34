// HIP: compiled for AMD wherever hipcc is, and judged wherever a card is.
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

class Hip : public InFolder {
 protected:
  fs::path starter(const std::string& name) const {
    EXPECT_EQ(opjudge({"new", "team", name, "--backend", "hip", "--tree", "tree"}).status, 0);
    return folder() / "tree/team" / (name + ".hip");
  }
  Result compiled(const fs::path& file) const {
    return opjudge({"run", file, "--compile-only", "--arch", "gfx90a"});
  }
  static bool lacks_hipcc() {
    return find_program("hipcc").empty() || !fs::exists(build_folder() / "lib/opjudge/hip");
  }

  const Strings names_{"dot", "elementwise", "gemm", "reduce_sum", "sincos", "sort_pair", "topk_pair", "topk_rows"};
};

TEST_F(Hip, EveryStarterCompilesConfinedAndWithoutAWord) {
  if (lacks_hipcc()) GTEST_SKIP() << "hipcc is not installed, or the hip back end was not built";
  for (const std::string& name : names_) {
    const Result result = compiled(starter(name));
    EXPECT_EQ(result.status, 0) << result.out;
    EXPECT_EQ(result.err, "");
  }
}

TEST_F(Hip, ErrorsNameTheLineAndResourcesAreReported) {
  if (lacks_hipcc()) GTEST_SKIP() << "hipcc is not installed, or the hip back end was not built";
  EXPECT_THAT(compiled(write("dot.hip", "\nint broken = ;")).out,
              ::testing::StartsWith("compile_error: dot.hip:2:14: error"));
  const fs::path file = write("dot.maca", R"(#include <mc_runtime.h>
__global__ void turn(float* out) { __shared__ float s[64]; s[threadIdx.x] = __shfl_down_sync(~0ULL, *out, 1); __syncthreads(); *out = s[1]; }
template <class T> struct DotAlgorithm { void dot(const T*, const T*, T* out, int) { mcMemset(out, 0, 4); turn<<<1, 64>>>(out); } };)");
  const Result result = opjudge({"profile", "--static", file, "--arch", "gfx90a", "--format", "yaml"});
  EXPECT_EQ(result.err, "");
  const YamlNode report = result.yaml();
  const YamlNode& kernel = *report.at("kernels").items().at(0);
  EXPECT_EQ(
      kernel.at("kernel").text + " " + kernel.at("shared_bytes").text + " " + kernel.at("waves_per_simd").text,
      "turn 256 8");
  EXPECT_GT(std::stoi(kernel.at("registers").text) * std::stoi(kernel.at("scalar_registers").text), 0);
}

TEST_F(Hip, WithNoDeviceItSaysSoInOneLine) {
  if (obstacle_to("hip").empty()) GTEST_SKIP() << "there is a device";
  const Result result = opjudge({"run", starter("dot"), "--backend", "hip"});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(split(result.err, '\n'), ElementsAre(HasSubstr("the hip back end is not usable: ")));
  EXPECT_THAT(opjudge({"score", "tree", "--out", "out", "--backend", "hip"}).err, HasSubstr("1 skipped"));
}

class HipOn : public Hip, public ::testing::WithParamInterface<std::string> {};

TEST_P(HipOn, EveryStarterAndDefaultIsAccepted) {
  if (const std::string obstacle = obstacle_to(GetParam()); !obstacle.empty()) GTEST_SKIP() << obstacle;
  for (const std::string& name : names_) starter(name);
  const Result result =
      opjudge({"score", "tree", "--out", "out", "--backend", GetParam(), "--suite", "smoke", "--format", "yaml"});
  const YamlNode report = result.yaml();
  EXPECT_EQ(report.at("boards").items().size(), 16) << result.err;
  for (const YamlNode* board : report.at("boards").items()) {
    for (const YamlNode* row : board->at("unranked").items())
      ADD_FAILURE() << board->at("operator").text << " " << row->at("team").text << ": " << row->at("reason").text;
  }
}

INSTANTIATE_TEST_SUITE_P(Backend, HipOn, ::testing::Values("cuda", "hip"),
                         [](const auto& backend) { return backend.param; });

}  // namespace
}  // namespace opjudge::testing
