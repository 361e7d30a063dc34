// Variants, contest files at work, starters, the baseline, and operators of an organizer's own.
#include "scoring/entry/entry.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

using Operators = InFolder;

Strings verdicts_by_variant(const Result& result) {
  const YamlNode entry = result.yaml();
  Strings verdicts;
  for (const YamlNode* variant : entry.at("variants").items()) verdicts.push_back(variant->at("verdict").text);
  return verdicts;
}

fs::path starter(const std::string& op, const std::string& extension = ".cpp") {
  return source_folder() / "operators" / op / "starters" / (op + extension);
}

TEST_F(Operators, EachVariantHasItsOwnFate) {
  write("contest.yaml", "operators:\n  elementwise:\n    cases: {n: 100}\n");
  const fs::path file = write("elementwise.cpp", R"(template <class T> struct ElementwiseAlgorithm {
  void add(const T* a, const T* b, T* out, int n) { while (n--) out[n] = a[n] + b[n]; }
  void multiply(const T* a, const T* b, T* out, int n) { while (n--) out[n] = a[n].times(b[n]); }
  void add_inplace(T* a, const T* b, int n) { while (n--) a[n] = b[n]; }
};)");
  const Result result = opjudge({"run", file, "--mode", "performance", "--format", "yaml"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(verdicts_by_variant(result),
              ElementsAre("accepted", "compile_error", "unsupported", "wrong_answer", "unsupported"));
  EXPECT_THAT(result.yaml().at("reason").text, HasSubstr("multiply: elementwise.cpp:3:"));
  EXPECT_EQ(opjudge({"run", file, "--mode", "performance", "--variant", "ADD"}).status, 0);
}

TEST_F(Operators, TheTemplateWorksForIntegers) {
  ASSERT_EQ(opjudge({"new-operator", "square", "own"}).status, 0);
  for (const char* file : {"own/square/adapter.hpp", "own/square/plugin.cpp"}) {
    const std::string text = replace_all(read_file(folder() / file), "float_ulp", "0 * ");
    write(file, replace_all(text, "float", "int"));
  }
  const auto judged = [&](const std::string& square) {
    write("square.cpp",
          "template <class T> struct SquareAlgorithm { void run(const T* in, T* out, int n) {\n"
          "  while (n--) out[n] = " +
              square + "; } };");
    return opjudge({"run", "square.cpp", "--operators", "own", "--backend", "cpu", "--mode", "correctness"});
  };
  const Result right = judged("in[n] * in[n]");
  EXPECT_EQ(right.status, 0) << right.out << right.err;
  EXPECT_THAT(judged("in[n] * (in[n] < 0 ? 0 : in[n])").out, HasSubstr("wrong_answer"));
}

TEST_F(Operators, AnUndefinedSpecializationIsUnsupported) {
  write("contest.yaml", "operators:\n  gemm:\n    variants: [f64, f32]\n    cases: {m: 1, n: 1, k: 1}\n");
  const fs::path file = write("gemm.cpp", R"(template <class T> struct GemmAlgorithm;
template <> struct GemmAlgorithm<double> {
  void gemm(const double* a, const double* b, double* c, int, int, int) { *c = *a * *b; }
};)");
  const Result result = opjudge({"run", file, "--mode", "performance", "--format", "yaml"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(verdicts_by_variant(result), ElementsAre("unsupported", "accepted"));
}

TEST_F(Operators, AContestSetsTheTolerance) {
  const auto judged = [&](const fs::path& file, const std::string& tolerance) {
    write("contest.yaml",
          "operators:\n  sincos:\n    datasets: uniform\n    cases: {n: 5000}\n    tolerance: " + tolerance);
    return opjudge({"run", file, "--mode", "performance"});
  };
  const fs::path fast = source_folder() / "tests/submissions/wrong_answer/fast_sine/sincos.cpp";
  EXPECT_EQ(judged(fast, "{}").status, 1);
  EXPECT_EQ(judged(fast, "{absolute: 1e-4}").status, 0);
  EXPECT_THAT(judged(starter("sincos"), "{ulp: 0.01}").out, HasSubstr("wrong_answer"));
  EXPECT_THAT(judged(fast, "{absolut: 1}").err,
              HasSubstr("contest.yaml:5: unknown key 'absolut'; did you mean 'absolute'?"));
}

TEST_F(Operators, OwnDataIsDrawnAnewForEveryCall) {
  write("rules/data/scores.npy", npy_file("|u1", "(3,)", "\7\11\13"));
  write("rules/c.yaml", "operators:\n  reduce_sum:\n    cases: {n: 64, dataset: {npy: data/scores.npy}}\n");
  const fs::path file = write("reduce_sum.cpp", R"(#include <cstdlib>
#include <set>
#include <vector>
template <class In, class Out> struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) {
    if (std::set(in, in + n) != std::set<In>{7, 9, 11} || !seen.emplace(in, in + n).second) std::abort();
    for (*out = init; n--;) *out += in[n];
  }
  std::set<std::vector<In>> seen;
};)");
  const Strings command{"run",         file,     "--contest", "rules/c.yaml", "--mode",
                        "performance", "--seed", "1",         "--format",     "yaml"};
  const Result result = opjudge(command);
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("dataset: \"npy:data/scores.npy\""));

  write("rules/data/scores.npy", npy_file("|u1", "(3,)", "\7\11\14"));
  EXPECT_NE(opjudge(command).yaml().at("rules").text, result.yaml().at("rules").text);
  write("rules/data/scores.npy", npy_file("|u1", "(3,)", "\7"));
  const Result truncated = opjudge(command);
  EXPECT_EQ(truncated.status, 2);
  EXPECT_THAT(truncated.err, HasSubstr("c.yaml:3: rules/data/scores.npy: it is truncated"));
}

TEST_F(Operators, ACaseTooLargeForTheDeviceIsSkippedForEveryone) {
  write("contest.yaml", "operators:\n  gemm:\n    variants: f32\n    cases: {m: [8, 1M], n: m, k: m}\n");
  const Result result = opjudge({"run", starter("gemm"), "--mode", "performance"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, HasSubstr("skipped, too large for the device: m=1000000"));
}

TEST_F(Operators, TheBaselineTimesEveryVariantBothWays) {
  const Result result = opjudge({"baseline", "--size", "100", "--repeat", "2", "--async", "--format", "yaml"});
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  const YamlNode report = result.yaml();
  EXPECT_EQ(report.at("operators").items().size(), 19);
  const bool has_gpu = obstacle_to("cuda").empty();
  for (const YamlNode* row : report.at("operators").items()) {
    const char* largest_size = row->at("operator").text == "topk_rows" ? "columns" : "n";
    EXPECT_EQ(row->at("case").at(largest_size).text + " " + row->at("cpu").at("calls").text, "100 2");
    EXPECT_GT(std::stod(row->at("cpu").at("async_us").text), 0);
    EXPECT_THAT(row->at("results").text, ContainsRegex(has_gpu ? "identical|agree" : "checked"));
  }
  const YamlNode& first = *report.at("gemm").items().at(0);
  EXPECT_EQ(first.at("variant").text + " " + first.at("size").text + " " + first.at("verdict").text,
            "f16 512 accepted");
  Strings reasons;
  for (const YamlNode* row : report.at("gemm").items()) reasons.push_back(row->at("reason").text);
  EXPECT_THAT(reasons, ::testing::Contains(HasSubstr("hip back end is not usable")));
}

TEST_F(Operators, TheBaselineSaysHowMuchMemoryItNeeds) {
  const Result result = opjudge({"baseline", "--backend", "cpu", "--operator", "dot", "--memory-limit", "1Gi"});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, HasSubstr("needs about 4.5 GiB of memory, and 1 GiB is available"));
}

TEST_F(Operators, NewOperatorOverwritesNothingAndMistakesInItAreNamed) {
  EXPECT_EQ(opjudge({"new-operator", "gemm", "ops"}).status, 2);
  EXPECT_EQ(opjudge({"new-operator", "../x", "ops"}).status, 2);
  ASSERT_EQ(opjudge({"new-operator", "square", "ops"}).status, 0);
  write("ops/square/plugin.cpp", "\nint broken = ;\n");
  EXPECT_EQ(opjudge({"new-operator", "square", "ops"}).status, 2);
  const Result result = opjudge({"run", write("square.cpp", "x"), "--operators", "ops"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("ops/square/plugin.cpp:2:"));
}

TEST_F(Operators, TheWalkThroughShowsTheFilesThatAreTested) {
  const std::string page = read_file(source_folder() / "docs/own-operators.md");
  for (const char* example : {"docs/examples/softmax", "docs/examples/python/softmax"}) {
    for (const auto& file : fs::recursive_directory_iterator(source_folder() / example)) {
      if (file.is_regular_file()) EXPECT_THAT(page, HasSubstr(read_file(file))) << file;
    }
  }
}

class OnBackend : public InFolder, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (const std::string obstacle = obstacle_to(GetParam()); !obstacle.empty()) GTEST_SKIP() << obstacle;
  }
  static std::string extension() { return GetParam() == "cpu" ? ".cpp" : ".cu"; }

  // "team operator verdict" for each entry of the tree, the defaults' among them.
  Strings score(Strings more = {}) const {
    more.insert(more.begin(), {"score", "tree", "--out", "out", "--backend", GetParam()});
    const Result result = opjudge(more);
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    Strings lines;
    for (const Entry& entry : standing_in(folder() / "out").entries) {
      for (const VariantResult& variant : entry.variants) {
        lines.push_back(entry.team + " " + entry.operator_name + " " + name_of(variant.status.verdict) +
                        variant.status.reason);
      }
    }
    return lines;
  }
};

TEST_P(OnBackend, EveryStarterAndEveryDefaultIsAccepted) {
  for (const fs::path& op : visible_children(source_folder() / "operators")) {
    write("tree/starter/" + op.filename().string() + extension(), read_file(starter(op.filename(), extension())));
  }
  const Strings lines = score({"--suite", "smoke"});
  EXPECT_EQ(lines.size(), 2 * 19);
  EXPECT_THAT(lines, ::testing::Each(::testing::EndsWith(" accepted")));
}

TEST_P(OnBackend, OtherKeyTypesAreJudgedOnlyWhereTheyAreNamed) {
  const fs::path file = write("tree/starter/topk_pair" + extension(), read_file(starter("topk_pair", extension())));
  write("contest.yaml", "operators: {topk_pair: {datasets: [special, nan], cases: {n: 999, k: 9}}}");
  const auto judged = [&](Strings more) {
    more.insert(more.begin(), {"run", file, "--format", "yaml"});
    const YamlNode entry = opjudge(more).yaml();
    Strings lines;
    for (const YamlNode* variant : entry.at("variants").items())
      lines.push_back(variant->at("variant").text + " " + variant->at("verdict").text);
    return lines;
  };
  EXPECT_THAT(judged({}), ElementsAre("f32_u32 accepted"));
  EXPECT_THAT(judged({"--variant", "BF16_U32,i64_u32"}),
              ElementsAre("f32_u32 skipped", "bf16_u32 accepted", "i64_u32 accepted"));
  write(file,
        replace_all(replace_all(read_file(file), "(K a, K b)", "(float a, float b)"), "sizeof(K) == 2", "true"));
  EXPECT_THAT(judged({"--variant", "f64_u32,i32_u32"}),
              ElementsAre("f32_u32 skipped", "f64_u32 wrong_answer", "i32_u32 wrong_answer"));
}

TEST_P(OnBackend, GemmOnOwnDataWithAMeanIsJudgedByTheWorstCase) {
  write("ones.npy", npy_file(">f4", "(2,)", "\x3f\x8c\xcc\xcd\x3d\xcc\xcc\xcd"));  // 1.1 and 0.1
  write("contest.yaml", "operators:\n  gemm:\n    cases: {m: 8, n: 8, k: 20000, dataset: {npy: ones.npy}}\n");
  write("tree/starter/gemm" + extension(), read_file(starter("gemm", extension())));
  EXPECT_THAT(score(), ::testing::Each(::testing::EndsWith(" accepted")));
}

TEST_P(OnBackend, ANewOperatorWorksAsItIsWritten) {
  ASSERT_EQ(opjudge({"new-operator", "my_square", "my ops"}).status, 0);
  write("tree/a/my_square" + extension(),
        "template <class T> struct MySquareAlgorithm { void run(const T*, T*, int) {} };");
  EXPECT_THAT(score({"--operators", "my ops"}),
              ElementsAre(HasSubstr("a my_square wrong_answer"), "reference my_square accepted"));
  EXPECT_EQ(
      opjudge({"baseline", "--operators", "my ops", "--operator", "my_square", "--backend", GetParam()}).status, 0);
}

TEST_P(OnBackend, TheSoftmaxWalkThroughWorks) {
  ASSERT_EQ(opjudge({"new-operator", "softmax", "my-operators"}).status, 0);
  fs::copy(source_folder() / "docs/examples/softmax", folder() / "my-operators/softmax",
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  write("contest.yaml", "operator_dirs: my-operators\noperators: [softmax]\n");
  const auto entry = [&](const std::string& shift) {
    const std::string row =
        "(const float* x, float* y, int n) { float top = x[0], total = 0;"
        "for (int j = 0; j < n; ++j) top = fmaxf(top, x[j]);"
        "for (int j = 0; j < n; ++j) total += y[j] = expf(x[j] - " +
        shift +
        ");"
        "for (int j = 0; j < n; ++j) y[j] /= total; }\n";
    const std::string head =
        "template <class T> struct SoftmaxAlgorithm { void softmax(const T* in, T* out, int m, int n) {";
    if (GetParam() == "cpu")
      return "#include <cmath>\nvoid row" + row + head + "while (m--) row(in + m * n, out + m * n, n); } };";
    return "__device__ void row" + row +
           "__global__ void rows(const float* x, float* y, int n) { row(x + blockIdx.x * n, y + blockIdx.x * n, "
           "n); }\n" +
           head + "rows<<<m, 1>>>(in, out, n); } };";
  };
  write("tree/careful/softmax" + extension(), entry("top"));
  write("tree/overflows/softmax" + extension(), entry("0"));
  EXPECT_THAT(score({"--seed", "1"}),
              ElementsAre("careful softmax accepted", HasSubstr("overflows softmax wrong_answer"),
                          "reference softmax accepted"));
}

INSTANTIATE_TEST_SUITE_P(On, OnBackend, ::testing::Values("cpu", "cuda"),
                         [](const auto& backend) { return backend.param; });

}  // namespace
}  // namespace opjudge::testing
