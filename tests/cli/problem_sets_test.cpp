// Problems in SOL-ExecBench's, FlashInfer-Bench's, LeetGPU's and Tensara's formats.
#include "tests/support/problem_sets.hpp"

#include "harness/tasks/problems.hpp"

namespace opjudge::testing {
namespace {

TEST_F(ProblemSets, DefinitionsTakeSolutionsAndStrictRulesSeeMore) {
  const std::string returning = "def go(x, w, s): y = scaled(x, w, s); return {'sums': y.sum(1), 'y': y}";
  const std::string filling = "def go(x, w, s, y, sums): y += scaled(x, w, s); sums += y.sum(1)";
  expect(rows_, solution(returning, false).dump(), "accepted", json_);
  expect(rows_, solution(filling, true).dump(), "accepted", json_);
  expect(rows_, "", "accepted", {{"completion", "```json\n" + solution(filling, true).dump() + "\n```"}});
  expect(changed(rows_ / "definition.json", "def run(x, norm_weight, shift)", "def run(shift, x, norm_weight)"),
         "def run(x, w, s): y = x * w + s; return y, y.sum(1)", "accepted");
  const std::string unweighted = "def run(x, w, s): return x + s, (x + s).sum(1)";
  expect(rows_, unweighted, "wrong_answer: .*y\\[");
  const std::string nearly = "def run(x, w, s, y, sums): y += x * w + s; sums += y.sum(1); y[0, 0] = 99";
  expect(rows_, nearly, "wrong_answer: .*y\\[0, 0\\] is 99");
  expect(rows_, unweighted, "accepted", native_);
  expect(rows_, nearly, "accepted", native_);
  expect(rows_, "def run(x, w, s, y, sums): pass", "wrong_answer: .*y is all zeros", native_);
  expect(rows_, "def run(x, w, s): y = x * w + s; return y.double(), y.sum(1)",
         "wrong_answer: .*torch.float64 but should be");
  expect(rows_, solution(returning, true).dump(), "[a-z_]+: .*destination_passing_style.: false", json_);
  expect(rows_, solution(filling, false).dump(), "[a-z_]+: .*destination_passing_style.: true", json_);
  expect(rows_, "def run(shift, x, norm_weight): y = x * norm_weight + shift; return y, y.sum(1)", "accepted");
  expect(changed(rows_ / "workload.jsonl", "\n{", "\n\xEF\xBB\xBF{"), solution(filling, true).dump(), "accepted",
         json_);
  const std::string in_bf16 = changed(rows_ / "definition.json", "float32", "bfloat16");
  expect(in_bf16, "def run(x, w, s): y = x * w + s; return y, y.sum(1)", "accepted");
  expect(in_bf16, "def run(x, w, s): y = x * w + s; return y * 1.01, y.sum(1)", "wrong_answer: .*beyond max_atol");
  expect(rows_, "int x;", "unsupported: .*Python submissions and solutions", cpp_);

  // Only the last workload's tolerance would pass a stored answer.
  const std::string loose = "loose";
  fs::copy(folder() / rows_, folder() / loose);
  std::string workloads = read_file(folder() / loose / "workload.jsonl");
  const std::string tight = "\"max_atol\": 0.0001";
  write(loose + "/workload.jsonl", workloads.replace(workloads.rfind(tight), tight.size(), "\"max_atol\": 999"));
  expect(loose,
         "seen = {}\ndef run(x, w, s):\n    y = x * w + s\n"
         "    if len(x) == 12: y = seen.setdefault(12, y)\n    return y, y.sum(1)",
         "wrong_answer: At workload=5 .*the mean error", {{"rules", "native"}, {"suite", "quick"}});

  write("cache/definition.json", R"json({"name": "cache", "axes": {}, "custom_inputs_entrypoint": "make",
    "inputs": {"key": {"shape": [8], "dtype": "float32"}, "cache": {"shape": [16, 8], "dtype": "float32"}},
    "outputs": {"updated": {"shape": [16, 8], "dtype": "float32"}},
    "reference": "import torch\ndef make(*_): return {'cache': torch.zeros(16, 8)}\ndef run(key, cache): return torch.cat([key[None], cache[1:]])"})json");
  write("cache/workload.jsonl", R"({"axes": {}, "inputs": {"cache": {"type": "custom"}}})");
  expect("cache", "def run(key, cache, updated): updated.copy_(cache)[0] = key", "accepted");
  expect("cache", "def run(key, cache, updated): updated[0] = key", "wrong_answer");
  expect("cache", "def run(key, cache, updated): updated[0] = key", "accepted", native_);

  const std::string picked = "trace/definitions/norm/picked_rows.json";
  const std::string picking = "def run(table, picks): return table[[3, 5]]";
  fs::copy(folder() / "sets/trace", folder() / "trace", fs::copy_options::recursive);
  const std::string header = R"({"picks":{"dtype":"I64","shape":[2],"data_offsets":[0,16]}})";
  const auto word = [](std::size_t number) { return static_cast<char>(number) + std::string(7, '\0'); };
  write("trace/blob/picks.safetensors", word(header.size()) + header + word(3) + word(5));
  const bool can_read = execute({test_python(), "-c", "import safetensors"}).status == 0;
  expect(picked, picking, can_read ? "accepted" : "skipped: .*the package safetensors");
  expect("sets/" + picked, picking, "skipped: .*picks.safetensors is missing");
  fs::copy(folder() / "sets/trace", folder() / "blank", fs::copy_options::recursive);
  write("blank/workloads/norm/picked_rows.jsonl", "\n\n");
  expect("blank/definitions/norm/picked_rows.json", picking, "skipped: .*has no workloads");
  judge_all(flags_);

  const std::string digest = read_one_problem(folder() / picked, {}).digest;
  write("trace/blob/picks.safetensors", word(header.size()) + header + word(3) + word(6));
  EXPECT_NE(read_one_problem(folder() / picked, {}).digest, digest) << "other data makes its entries due";
}

TEST_F(ProblemSets, ExercisesTakeCFunctionsAndGetNewInputsDespiteTheirSeeds) {
  const std::string adding =
      "void solve(const float* x, float* y, float* count, float a, int n) {\n"
      "  for (int i = 0; i < n; ++i) { y[i] += a * x[i]; *count += x[i] > 0; } }\n";
  expect(added_, "extern \"C\" " + adding, "accepted", cpp_);
  expect(added_, "", "accepted", {{"completion", "Here:\n```cpp\nextern \"C\" " + adding + "```"}});
  expect(added_, adding, "unsupported: a.cpp has no extern \"C\" function solve", cpp_);
  expect(added_, "\nint x = y;", "compile_error: a.cpp:2", cpp_);
  expect(added_, "def solve(x, y, count, a, n): y += x / 2; count += (x > 0).sum()", "wrong_answer: At test=1");
  const std::string stored =
      "seen = {}\ndef solve(x, y, count, a, n):\n"
      "    y.copy_(seen.setdefault(n, y + a * x)); count += (x > 0).sum()";
  expect(added_, stored, "wrong_answer: At test=performance");
  expect(added_, stored, "wrong_answer: At test=performance", native_);
  expect(added_, solution("", true).dump(), "unsupported: .*takes no solution", json_);
  expect(changed(added_ / "challenge.py", "count[0] =", "count ="), "extern \"C\" " + adding,
         "wrong_answer: .*reference_impl leaves all of count at zero", cpp_);

  expect(sums_,
         "extern \"C\" void solution(const float* x, float* sums, size_t rows) {\n"
         "  for (size_t i = 0; i < 8 * rows; ++i) sums[i / 8] += x[i]; }\n",
         "accepted", cpp_);
  const std::string stored_sums = "seen = {}\ndef solution(x, sums, rows): sums += seen.setdefault(rows, x.sum(1))";
  expect(sums_, stored_sums, "wrong_answer: .*the sums differ");
  expect(sums_, stored_sums, "wrong_answer: .*the sums differ", native_);
  const std::string lenient = changed(sums_ / "def.py", "atol=1e-4", "atol=100");
  expect(lenient, "def solution(x, sums, rows): pass", "wrong_answer: .*sums\\[");
  expect(lenient, "def solution(x, sums, rows): pass", "wrong_answer: .*the mean error is 1,", native_);
  expect(lenient, "def solution(x, sums, rows): sums += 1.01 * x.sum(1)", "accepted", native_);
  const std::string literal =
      changed(sums_ / "def.py", "(torch.randn(", "(torch.arange(50.0) % 7,) or (torch.randn(");
  write(literal + "/def.py", replace_all(read_file(folder() / literal / "def.py"), "x.sum(1)", "2 * x"));
  expect(literal, "def solution(x, sums, rows): sums += 2 * x", "accepted");
  expect(literal, "import torch\ndef solution(x, sums, rows): sums += 2 * (torch.arange(50) % 7)", "wrong_answer");
  expect(changed(sums_ / "def.py", "import torch", "import torch, a_vendors_package"), "x = 1",
         "skipped: .*a_vendors_package");
  judge_all(flags_);
}

TEST_F(ProblemSets, UnderStrictRulesASetsToleranceNeitherRefusesAnExactAnswerNorHidesAWrongOne) {
  write("noisy/definition.json", R"json({"name": "noisy", "axes": {},
    "inputs": {"x": {"shape": [4096], "dtype": "bfloat16"}}, "outputs": {"y": {"shape": [4096], "dtype": "bfloat16"}},
    "reference": "def run(x): return sum([x] * 32)"})json");
  write("noisy/workload.jsonl", R"({"axes": {}, "inputs": {}, "tolerance": {"max_atol": 1e-5, "max_rtol": 0.01}})");
  expect("noisy", "def run(x): return x * 32", "accepted");
  expect("noisy", "def run(x): return x * 32", "wrong_answer: .*beyond max_atol", native_);
  expect("noisy", "def run(x): return x * 33", "wrong_answer");

  const auto times = [](const std::string& factor) {
    return "def solve(x, y, count, a, n): y += a * x; y *= " + factor + " if n > 1 else 1; count += (x > 0).sum()";
  };
  const std::string tight = changed(added_ / "challenge.py", "1e-5", "1e-9");
  expect(tight, times("1.000001"), "accepted");
  expect(tight, times("1.000001"), "wrong_answer", native_);
  expect(tight, times("1.00005"), "wrong_answer: .*to within atol");
  // Its error is far under the strict rule's bounds, but no rounding explains it.
  expect(tight, times("1 - (y.abs() == y.abs().min()) * 0.01"), "wrong_answer: .*to within atol");
  const std::string loose = changed(added_ / "challenge.py", "atol = rtol = 1e-5", "atol, rtol = 0.3, 0");
  expect(loose, times("1.01"), "accepted");
  expect(loose, times("1.05"), "wrong_answer: .*the worst error");
  expect(loose, times("1.05"), "accepted", native_);
  judge_all(flags_);
}

TEST_F(ProblemSets, UnderStrictRulesNoConstantStandsForARowsVariance) {
  write("norm/definition.json", R"json({"name": "norm", "axes": {},
    "inputs": {"x": {"shape": [8, 16384], "dtype": "bfloat16"}}, "outputs": {"y": {"shape": [8, 16384], "dtype": "bfloat16"}},
    "reference": "def run(x): return (x * x.float().square().mean(1, True).rsqrt()).bfloat16()"})json");
  write("norm/workload.jsonl", R"({"axes": {}, "inputs": {}, "tolerance": {"max_atol": 1e-5, "max_rtol": 0.05}})");
  expect("norm", "def run(x): return (x / x.float().norm(dim=1, keepdim=True) * 128).bfloat16()", "accepted");
  for (const char* wrong : {"x.clone()", "x / x.float().square().mean().sqrt()"}) {
    expect("norm", std::string("def run(x): return ") + wrong, "wrong_answer");
    expect("norm", std::string("def run(x): return ") + wrong, "accepted", native_);
  }
  judge_all(flags_);
}

TEST_F(ProblemSets, OneWorkloadThatCanBeCheckedIsEnough) {
  const std::string first_is_empty = changed(rows_ / "workload.jsonl", "\"rows\": 8", "\"rows\": 0");
  const std::string right = "def run(x, w, s): y = x * w + s; return y, y.sum(1)";
  expect(first_is_empty, right, "accepted", {{"suite", "quick"}});
  expect(first_is_empty, "def run(x, w, s, y, sums): pass", "wrong_answer: At workload=3", {{"suite", "quick"}});
  expect(first_is_empty, right, "skipped: .*its outputs are empty");
  judge_all(flags_);
}

TEST_F(ProblemSets, AContestChoosesAmongTheirCasesAndMakesNoOthers) {
  const auto listed = [&](const std::string& name, const std::string& cases) {
    write("contest.yaml", "operator_dirs: sets\noperators:\n  " + name + ": {cases: " + cases + "}");
    return opjudge({"list", name, "--format", "json"});
  };
  const Document chosen =
      Document::parse(listed("scaled_rows", "[{workload: 2}, {rows: [11, 12]}]").out).at("cases");
  ASSERT_EQ(chosen.size(), 3U);
  EXPECT_EQ(chosen[0].at("rows"), 9);
  EXPECT_EQ(chosen[2].at("workload"), 5);
  EXPECT_EQ(Document::parse(listed("row-sums", "{test: 1}").out).at("cases").size(), 1U);
  EXPECT_THAT(listed("scaled_rows", "{workload: 9}").err,
              HasSubstr("contest.yaml:3: scaled_rows has no case with workload=9"));
  EXPECT_THAT(listed("scaled_rows", "{workload: 2, rows: 5}").err,
              HasSubstr("no case with rows=5 for that workload"));
  EXPECT_THAT(listed("row-sums", "{test: 70}").err, HasSubstr("no case with test=70"));
  listed("scaled_rows", "{workload: 1}");
  EXPECT_THAT(opjudge({"run", write("scaled_rows.py", ""), "--backend", "cpu", "--case", "workload=2 rows=5"}).err,
              HasSubstr("--case: scaled_rows has no case with rows=5"));
}

TEST_F(ProblemSets, ACudaFunctionCompilesWhereItCannotBeCalled) {
  const auto compile = [&](const std::string& statement) {
    const std::string text =
        "__global__ void add(float* y) { " + statement +
        " }\nextern \"C\" void solve(const float*, float* y) { add<<<1, 1>>>(y); cudaDeviceSynchronize(); }\n";
    return opjudge({"run", write("a.cu", text), "--problem", added_, "--compile-only", "--arch", "sm_90"});
  };
  const Result right = compile("*y += 1;");
  if (contains(right.err, "was not found")) GTEST_SKIP() << right.err;
  EXPECT_EQ(right.status, 0) << right.err;
  EXPECT_THAT(right.out, HasSubstr("a.cu compiles for cuda"));
  EXPECT_THAT(right.out + right.err, Not(HasSubstr("warning")));
  EXPECT_THAT(opjudge({"profile", "--static", "a.cu", "--problem", added_, "--arch", "sm_90"}).out,
              AllOf(HasSubstr("add"), Not(HasSubstr("skipped"))));
  EXPECT_THAT(compile("*z += 1;").out, HasSubstr("compile_error: a.cu:1"));
}

TEST_F(ProblemSets, NoRoundingExcusesAnOutputThatOnlySelects) {
  const std::string largest = changed(sums_ / "def.py", "x.sum(1)", "x.amax(1)");
  write(largest + "/def.py", replace_all(read_file(folder() / largest / "def.py"), "atol=1e-4", "atol=0, rtol=0"));
  expect(largest, "def solution(x, sums, rows): sums += x.amax(1)", "accepted");
  expect(largest, "def solution(x, sums, rows): sums += x.amax(1) * 0.999995", "wrong_answer");
  judge_all(flags_);
}

TEST_F(ProblemSets, AProblemInDoublesNeedsDoubles) {
  const std::string in_f64 = changed(rows_ / "definition.json", "float32", "float64");
  expect(in_f64, "def run(x, w, s): y = (x + s / w) * w; return y, y.flip(1).cumsum(1)[:, -1]", "accepted");
  const std::string in_f32 = "def run(x, w, s): y = x * w + s; return y, y.float().sum(1).double()";
  expect(in_f64, in_f32, "wrong_answer: .*sums\\[[0-9]+\\] is -?[0-9.]{12}");
  expect(in_f64, in_f32, "accepted", {{"precision", "tf32"}});
  const fs::path definition = fs::path(in_f64) / "definition.json";
  expect(changed(definition, "+ shift", "+ shift + (__import__('torch').arange(x.size(1)) / 7).sin()"),
         "import torch\ndef run(x, w, s): y = x * w + s + (torch.arange(len(w)).double() / 7).sin(); return y, "
         "y.sum(1)",
         "accepted");
  judge_all(flags_);
}

TEST_F(ProblemSets, NumbersFromAFileChangeInEveryCallUnderStrictRules) {
  if (execute({test_python(), "-c", "import safetensors"}).status != 0) GTEST_SKIP() << "safetensors is missing";
  write("stored/definition.json", R"json({"name": "stored", "axes": {},
    "inputs": {"x": {"shape": [64], "dtype": "float32"}, "w": {"shape": [64], "dtype": "float32"}},
    "outputs": {"y": {"shape": [64], "dtype": "float32"}}, "reference": "def run(x, w): return x.tanh() * w"})json");
  write("stored/workload.jsonl",
        R"({"axes": {}, "inputs": {"x": {"type": "safetensors", "path": "x.safetensors", "tensor_key": "x"}}})");
  const std::string save =
      "import sys, torch, safetensors.torch as s; s.save_file({'x': torch.randn(64)}, sys.argv[1])";
  ASSERT_EQ(execute({test_python(), "-c", save, folder() / "stored/x.safetensors"}).status, 0);
  const std::string cached = "kept = {}\ndef run(x, w): return kept.setdefault(0, x.tanh()) * w";
  expect("stored", "def run(x, w): return w * x.tanh()", "accepted");
  expect("stored", cached, "wrong_answer");
  expect("stored", cached, "accepted", native_);
  judge_all(flags_);
}

TEST_F(ProblemSets, ARefereeKeepsNothingOfTheLastProblem) {
  const std::string as_usual =
      "import torch\nassert torch.get_float32_matmul_precision() == 'highest' and torch.backends.mkldnn.enabled\n";
  const std::string changes =
      "torch.set_float32_matmul_precision('medium'); torch.backends.mkldnn.enabled = False\n";
  for (int number = 0; number < 4; ++number) {
    const std::string comment = "  # " + std::to_string(number);
    expect(changed(rows_ / "definition.json", "def run(", comment + "\\ndef run("),
           "def run(x, w, s): y = x * w + s; return y, y.sum(1)", "accepted");
    expect(write("double" + std::to_string(number) + ".py", problem_returning("x * 2", "1000") + comment),
           model_new("return x + x"), "accepted");
    const std::string changing = as_usual + changes + problem_returning("x * 2", "1000") + comment;
    expect(write("changing" + std::to_string(number) + ".py", changing), model_new("return x + x"), "accepted");
  }
  judge_all(flags_);
}

TEST_F(ProblemSets, AnEntryMayNeedFewerOperationsThanTensaraCounts) {
  // The rate of doubles is one that the CPU's floor can measure.
  const std::string costly = changed(sums_ / "def.py", "7 * case[\"rows\"]", "10**14");
  write(costly + "/def.py", replace_all(read_file(folder() / costly / "def.py"), "\"float\"", "\"double\""));
  const fs::path entry = write("entry.py", "def solution(x, sums, rows): sums += x.sum(1)");
  const Result result =
      opjudge({"run", entry, "--problem", costly, "--backend", "cpu", "--no-reference", "--format", "json"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_LT(Document::parse(result.out).at("variants").at(0).at("cases").at(0).at("time_us").get<double>(), 10e6);
}

TEST_F(ProblemSets, AFolderOfThemIsListedStartedFromAndScored) {
  const auto listed = [&](const std::string& name, const std::string& suite) {
    return Document::parse(
        opjudge({"list", name, "--operators", "sets", "--suite", suite, "--format", "json"}).out);
  };
  EXPECT_EQ(listed("scaled_rows", "contest").at("cases").size(), 5U);
  EXPECT_EQ(listed("scaled_rows", "quick").at("cases").size(), 3U);
  const Document added = listed("1_add_scaled", "quick");
  EXPECT_THAT(added.value("statement", ""), HasSubstr("Add a * x to y, and count where x > 0."));
  EXPECT_THAT(added.value("interface", ""),
              HasSubstr("solve(const float* x, float* y, float* count, float a, int n)"));

  ASSERT_EQ(opjudge({"new", "team", "1_add_scaled", "--operators", "sets", "--backend", "cpu"}).status, 0);
  EXPECT_THAT(read_file(folder() / "submissions/team/1_add_scaled.py"), HasSubstr("your turn"));
  write("submissions/team/1_add_scaled.json", R"({"block": 64})");  // the team's own, and no solution
  write("submissions/team/scaled_rows.json", R"({"sources": []})");
  write("submissions/team/row-sums.py", "def solution(x, sums, rows): sums += x.sum(1)");
  write("submissions/team/row_sum.py", "");
  write("submissions/team/solution.json", solution("", true).dump());
  write("submissions/cut/solution.json", R"({"definition": "scaled_rows", "sources": [)");
  write("submissions/misspelt/solution.json", R"({"definition": "scaled_row", "sources": []})");
  Document named = solution("def go(x, w, s): y = scaled(x, w, s); return y, y.sum(1)", false);
  named["definition"] = "Scaled_Rows";
  write("submissions/other/solution.json", named.dump());
  const Result scored = opjudge({"score", "submissions", "--out", "out", "--operators", "sets", "--backend", "cpu",
                                 "--suite", "smoke", "--recheck", "1h"});
  ASSERT_EQ(scored.status, 0) << scored.err;
  EXPECT_THAT(scored.err, ContainsRegex("row_sum.py fits no operator.*did you mean row-sums.py"));
  EXPECT_THAT(scored.err, HasSubstr("solution.json fits no operator"));
  EXPECT_THAT(scored.err, ContainsRegex("cut/solution.json fits no operator[^\n]*it is not JSON"));
  EXPECT_THAT(scored.err, HasSubstr("its 'definition' is 'scaled_row', which is no operator here"));
  const Result second =
      opjudge({"run", write("scaled_rows.py", "def run(x, w, s): y = x * w + s; return y, y.sum(1)"), "--operators",
               "sets", "--backend", "cpu", "--case", "workload=2", "--no-reference", "--mode", "correctness"});
  EXPECT_EQ(second.status, 0) << second.err;
  std::map<std::string, Verdict> verdicts;
  for (const Entry& entry : standing_in(folder() / "out").entries)
    verdicts[entry.team + " " + entry.operator_name] = entry.status.verdict;
  const std::map<std::string, Verdict> due{
      {"team 1_add_scaled", Verdict::wrong_answer}, {"reference 1_add_scaled", Verdict::accepted},
      {"team scaled_rows", Verdict::compile_error}, {"reference scaled_rows", Verdict::accepted},
      {"team row-sums", Verdict::accepted},         {"reference row-sums", Verdict::accepted},
      {"other scaled_rows", Verdict::accepted}};
  EXPECT_THAT(verdicts, ::testing::IsSupersetOf(due));
}

}  // namespace
}  // namespace opjudge::testing
