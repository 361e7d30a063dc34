// Faults that lie off the listed cases, what an entry says about its checks, and an organizer's own data.
#include <set>

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

// One of the mutation benchmark's right kernels, with its class renamed to Right.
std::string right_kernel(const std::string& op, const std::string& class_name) {
  return replace_all(read_file(source_folder() / "benchmarks/mutants" / (op + ".cpp")), class_name, "Right");
}

// In each of these, `fault` is statements, which may call right().
std::string faulty_topk(const std::string& fault) {
  return right_kernel("topk_pair", "TopkPairAlgorithm") +
         "template <class K, class V> struct TopkPairAlgorithm {\n"
         "  void topk(const K* keys, K* keys_out, const V* values, V* values_out, int n, int k, bool down) {\n"
         "    const auto right = [&] { Right<K, V>().topk(keys, keys_out, values, values_out, n, k, down); };\n"
         "    const auto count = [](const K* x, int size, K key) { int c = 0; while (size--) c += x[size] == key; "
         "return c; };\n" +
         fault + "} };\n";
}
std::string faulty_gemm(const std::string& fault) {
  return right_kernel("gemm", "GemmAlgorithm") +
         "template <class T> struct GemmAlgorithm {\n"
         "  void gemm(const T* a, const T* b, T* c, int m, int n, int k) requires (__is_same(T, float)) {\n"
         "    const auto right = [&] { Right<T>().gemm(a, b, c, m, n, k); };\n" +
         fault + "} };\n";
}
std::string faulty_sum(const std::string& fault) {
  return right_kernel("reduce_sum", "ReduceSumAlgorithm") +
         "template <class In, class Out> struct ReduceSumAlgorithm {\n"
         "  void reduce(const In* in, Out* out, int n, Out init) {\n"
         "    const auto right = [&] { Right<In, Out>().reduce(in, out, n, init); };\n" +
         fault + "} };\n";
}

struct Fault {
  std::string name, op;
  std::string (*kernel)(const std::string& fault);
  std::string fault;
};

const std::vector<Fault> faults{
    {"the_last_five_keys", "topk_pair", faulty_topk, "if (n == (1 << 22) + 5) n -= 5; right();"},
    {"over_1024_tied_zeros", "topk_pair", faulty_topk,
     "right(); if (keys_out[0] != 0 && count(keys_out, k, 0) > 1024) values_out[k - 1] = 0;"},
    {"more_infinities_than_k", "topk_pair", faulty_topk,
     "right(); if (k > 50 && count(keys, n, (down ? 1 : -1) * __builtin_inff()) > k) values_out[0] = 0;"},
    {"aligned_and_wide", "gemm", faulty_gemm, "right(); if ((m | n | k) % 64 == 0 && k < n) c[1] = 0;"},
    {"infinities_in_b", "gemm", faulty_gemm,
     "right(); for (int i = 0; i < k * n; ++i) if (__builtin_isinf(b[i])) c[i % n] = 0;"},
    {"negative_zeros", "gemm", faulty_gemm, "right(); for (int i = 0; i < m * n; ++i) if (c[i] == 0) c[i] = -0.F;"},
    {"tiny_products", "gemm", faulty_gemm,
     "right(); for (int i = 0; i < m * n; ++i) if (c[i] > 0 && c[i] < 1e-12F) c[i] = 0;"},
    {"one_lost_term", "reduce_sum", faulty_sum, "if (n > 4'000'000) init -= in[4'000'000]; right();"},
    {"one_remainder_of_the_keys", "topk_pair", faulty_topk, "if (n % 251 == 173 && k < n) --n; right();"},
    {"one_remainder_of_the_depth", "gemm", faulty_gemm,
     "right(); if (k % 256 == 173) c[0] -= a[k - 1] * b[(k - 1) * n];"},
    {"a_range_of_sizes", "reduce_sum", faulty_sum, "if (n > 300'000 && n < 900'000) --n; right();"}};

class OffTheList : public InFolder, public ::testing::WithParamInterface<Fault> {};

TEST_P(OffTheList, IsAWrongAnswer) {
  const Fault& fault = GetParam();
  const fs::path file = write(fault.op + ".cpp", fault.kernel(fault.fault));
  const Result result = opjudge({"run", file, "--suite", "smoke", "--mode", "correctness", "--seed", "1",
                                 "--variant", fault.op == "topk_pair" ? "f32_u32" : "f32", "--format", "yaml"});
  EXPECT_EQ(result.yaml().at("verdict").text, "wrong_answer") << result.out << result.err;
}

INSTANTIATE_TEST_SUITE_P(AFaultAt, OffTheList, ::testing::ValuesIn(faults),
                         [](const auto& fault) { return fault.param.name; });

class DrawnCases : public InFolder {
 protected:
  Result run(const std::string& file, Strings more) const {
    more.insert(more.begin(), {"run", file, "--mode", "correctness", "--seed", "1"});
    return opjudge(more);
  }

  // Numbers between 1 and 2, as data.npy.
  void write_positive_data() const {
    std::vector<float> values(1000);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = 1 + static_cast<float>(i) / 1000;
    write("data.npy",
          npy_file("<f4", "(1000,)", {reinterpret_cast<const char*>(values.data()), 4 * values.size()}));
  }
};

TEST_F(DrawnCases, AWrongAnswerIsReportedAtASmallerCaseWhichTheCommandRepeats) {
  write("reduce_sum.cpp", faulty_sum("if (n > 2000 && n % 8 == 3) --n; right();"));
  const Result found = run("reduce_sum.cpp", {"--suite", "smoke", "--format", "yaml"});
  const std::string label = found.yaml().at("variants").items()[0]->at("failed_case").text;
  EXPECT_THAT(label, ContainsRegex("^n=2[0-4][0-9][0-9] "));
  EXPECT_THAT(found.yaml().at("reason").text, HasSubstr("It first failed at n=5003 "));
  EXPECT_THAT(found.err, HasSubstr("opjudge run reduce_sum.cpp --case '" + label + "' --seed "));

  const std::string again = run("reduce_sum.cpp", {"--case", label, "--format", "yaml"}).yaml().at("reason").text;
  EXPECT_THAT(again, HasSubstr("At " + label));
  EXPECT_THAT(found.yaml().at("reason").text, ::testing::StartsWith(again));
}

TEST_F(DrawnCases, AnEntryCountsItsChecksAndSaysWhenTheContestIsLarger) {
  write("reduce_sum.cpp", faulty_sum("__builtin_printf(\"%d\\n\", n); right();"));
  write("cup.yaml", "name: Cup\noperators: {reduce_sum: {datasets: uniform, cases: {n: 2^21}}}");
  write("tree/team/reduce_sum.cpp", read_file(folder() / "reduce_sum.cpp"));
  ASSERT_EQ(opjudge({"score", "tree", "--out", "out", "--contest", "cup.yaml", "--backend", "cpu"}).status, 0);
  for (const Entry& entry : standing_in(folder() / "out").entries) {
    if (entry.team != "team") continue;
    const Strings calls =
        split(trim(read_file(entry_path(folder() / "out", entry).replace_extension(".run.log"))), '\n');
    EXPECT_EQ(entry.checked.calls, calls.size());
    EXPECT_EQ(entry.checked.shapes, std::set(calls.begin(), calls.end()).size());
    EXPECT_GT(entry.checked.shapes, 100);
    EXPECT_EQ(entry.checked.suite + entry.checked.note, "Cup");
  }
  EXPECT_THAT(run("reduce_sum.cpp", {"--contest", "cup.yaml", "--suite", "smoke"}).out,
              ContainsRegex("Checked [0-9]+ shapes in [0-9]+ calls, on the suite smoke. "
                            "--suite contest has larger cases, up to n=2097152 "));
  EXPECT_THAT(run("reduce_sum.cpp", {"--case", "n=7"}).out,
              HasSubstr("Checked 1 shape in 2 calls. --suite contest"));
}

TEST_F(DrawnCases, AStoredEntryReplaysByTheChecksThatJudgedIt) {
  write("reduce_sum.cpp", faulty_sum("if (n > 300'000 && n < 900'000) --n; right();"));
  const Result judged = run("reduce_sum.cpp", {"--suite", "smoke", "--format", "yaml"});
  const auto replayed = [&](const std::string& version) {
    write("entry.yaml", replace_all(judged.out, "checks_version: 3\n", version));
    return opjudge({"replay", "entry.yaml", "--format", "yaml"});
  };
  EXPECT_EQ(replayed("checks_version: 2\n").yaml().at("reason").text, judged.yaml().at("reason").text);
  EXPECT_EQ(replayed("checks_version: 3\n").yaml().at("reason").text, judged.yaml().at("reason").text);
  EXPECT_EQ(replayed("").yaml().at("verdict").text, "accepted");
  EXPECT_THAT(replayed("checks_version: 99\n").err, HasSubstr("a later release"));
}

// Its time on such data depends on k, and the seed chooses the k.
TEST_F(DrawnCases, ACallThatTheSeedChoseMayTakeTenTimesTheLimit) {
  write("reduce_sum.cpp",
        "#include <unistd.h>\n" + faulty_sum("if (n == 999 && in[0] == int(in[0]) && in[1] == int(in[1])) "
                                             "usleep(700'000); right();"));
  write("contest.yaml", "operators: {reduce_sum: {datasets: [uniform, integers], cases: {n: 999}}}");
  EXPECT_EQ(run("reduce_sum.cpp", {"--time-limit", "0.5s"}).status, 0);
  EXPECT_THAT(run("reduce_sum.cpp", {"--time-limit", "0.5s", "--case", "n=999 dataset=integers"}).out,
              HasSubstr("time_limit"));
}

TEST_F(DrawnCases, ASampleOfRealDataGivesNoSumAndTheCaseCanBeRepeated) {
  write_positive_data();
  write("contest.yaml", "operators: {reduce_sum: {datasets: uniform, cases: {n: 1M, dataset: {npy: data.npy}}}}");
  write("reduce_sum.cpp", faulty_sum("int positive = 0; while (positive < n && positive < 99 && in[positive] >= 1) "
                                     "++positive; if (positive < 99) return right();"
                                     "double sum = 0; for (int i = 0; i < n; i += 64) sum += in[i];"
                                     "*out = init + sum * n / ((n + 63) / 64);"));
  const YamlNode entry = run("reduce_sum.cpp", {"--format", "yaml"}).yaml();
  EXPECT_EQ(entry.at("verdict").text, "wrong_answer");
  const std::string label = entry.at("variants").items()[0]->at("failed_case").text;
  EXPECT_THAT(label, HasSubstr("dataset=npy:data.npy"));
  EXPECT_EQ(run("reduce_sum.cpp", {"--case", label}).status, 1);
}

TEST_F(DrawnCases, TheStartOfRealDataGivesNoTopK) {
  write_positive_data();
  write("contest.yaml", "operators: {topk_pair: {cases: {n: 1M, k: 32, dataset: {npy: data.npy}}}}");
  write("topk_pair.cpp", faulty_topk("n /= 8; right();"));
  EXPECT_THAT(run("topk_pair.cpp", {"--case", "n=1M"}).out, HasSubstr("wrong_answer"));
}

TEST_F(DrawnCases, TheDefaultsAndAPairwiseFloatSumPassOnLongRealData) {
  write_positive_data();
  const std::string cases = "{cases: {n: [1, 255, 256, 5000, 2^26], dataset: {npy: data.npy}}}";
  write("contest.yaml", "operators: {reduce_sum: " + cases + ", dot: " + cases + "}");
  write("pairwise/reduce_sum.cpp",
        "inline float sum(const float* x, int n) { return n == 1 ? *x : sum(x, n / 2) + sum(x + n / 2, n - n / 2); "
        "}\n"
        "template <class In, class Out> struct ReduceSumAlgorithm {\n"
        "  void reduce(const In* in, Out* out, int n, Out init) { *out = init + sum(in, n); } };\n");
  for (const fs::path& file : {folder() / "pairwise/reduce_sum.cpp", source_folder() / "reference/reduce_sum.cpp",
                               source_folder() / "reference/dot.cpp"}) {
    const Result result = run(file, {"--case", "dataset=npy:data.npy"});
    EXPECT_EQ(result.status, 0) << file << result.out << result.err;
  }
}

}  // namespace
}  // namespace opjudge::testing
