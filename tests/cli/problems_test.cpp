// Operators in Python, and problems in KernelBench's and GPU MODE's formats.
#include "tests/support/problems.hpp"

namespace opjudge::testing {
namespace {

TEST_F(Problems, OfBothBenchmarksAreJudgedUnderBothRules) {
  const Document native{{"rules", "native"}};
  const std::string layer = "level1/1_Rectified_layer.py";
  const std::string identity = model_new("return x * self.table(more[0]) * torch.rand_like(x)");
  expect(layer, model_new("return right()"), "accepted");
  expect(layer, model_new("y = right().t().contiguous().t(); x.zero_(); return y"), "accepted", native);
  expect(layer, model_new("y = right(); x.zero_(); return y"), "rule_violation: .*it changed input_0");
  expect(layer, model_new("return right()"), "accepted", {{"variant", "bf16"}});
  expect(layer, identity, "wrong_answer: At dataset=signed .*output\\[[0-9]+, [0-9]+\\] is");
  expect(layer, identity, "accepted", native);
  expect(layer, model_new("x.zero_(); return x"), "wrong_answer");
  expect(layer, model_new("self.answers += [right()]; return self.answers[:5][-1]"), "wrong_answer", native);
  expect(layer, model_new("self.answers += [right()]; return self.answers[0]"), "wrong_answer",
         {{"rules", "native"}, {"mode", "correctness"}});
  expect(layer, model_new("return right().as_subclass(Lazy)"), "wrong_answer: .*it returned a Lazy");
  expect(layer, model_new("return right()[1:]"), "wrong_answer: .*the shape \\[15, 64\\]");
  expect(layer, model_new("return right().half()"), "wrong_answer: .*torch.float16 but should be torch.float32");
  expect(layer, model_new("right()"), "wrong_answer: .*NoneType None in place of one tensor");
  write("coarse.py", problem_returning("(x + 2**20) - 2**20"));  // its own error is 6% to 13%
  expect("coarse.py", model_new("return x * 1.05"), "accepted");
  expect("coarse.py", model_new("return x * 1.27"), "wrong_answer: At dataset=signed .*the mean error is 0.27");
  // A referee that is killed must leave no file of OpenMP's, so it has none by the time that it runs a problem.
  write("tidy.py",
        "import os\n" +
            problem_returning(
                "x * (2 + os.path.exists(f'/dev/shm/__KMP_REGISTERED_LIB_{os.getpid()}_{os.getuid()}'))"));
  expect("tidy.py", model_new("return 2 * x"), "accepted");
  expect(layer, "x = 1", "unsupported: entry.py has no class ModelNew");
  expect(layer, "", "unsupported: .*takes only Python submissions", {{"name", "a.cpp"}});
  for (const Document& rules : {native, Document::object()}) {
    expect("level1/2_Small_softmax.py", model_new("return x * 0"), rules.empty() ? "wrong_answer" : "accepted",
           rules);
    expect("level1/4_Cancellation.py", model_new("return x"), rules.empty() ? "accepted" : "wrong_answer", rules);
  }
  expect("level1/4_Cancellation.py", model_new("return right()"), "accepted");
  expect("level1/4_Cancellation.py", model_new("return x * 1.02"), "wrong_answer");

  const std::string halves = "cup/sums/halves_py";
  const std::string kernel =
      "import utils\ndef custom_kernel(data):\n    y = data[0] * data[1]['factor']\n    return ";
  expect(halves, "from reference import ref_kernel as custom_kernel", "accepted", native);
  expect(halves, kernel + "y.double(), y.sum()", "accepted");
  expect(halves, kernel + "data[0] / 2, y.sum()", "wrong_answer: .*negate=True.*they are not the halves");
  expect(halves, kernel + "y", "wrong_answer: .*ValueError");
  expect("cup/sums/ring_py", kernel + "y", "skipped: The problem needs several GPUs");
  fs::copy(folder() / "cup", folder() / "lacking", fs::copy_options::recursive);
  write("lacking/sums/closeness.py", "import a_vendors_package\n");
  expect("lacking/sums/halves_py", kernel + "y",
         "skipped: .*closeness.py:1: ModuleNotFoundError.*written for H100");
  expect("cup/sums.yaml", "", "error: .*holds 2 problems");
  judge_all();
}

TEST_F(Problems, ARewardNeedsOnlyTheProblemsTextAndTheModelsAnswer) {
  write("problem.py", problem_returning("x.relu()"));
  write("constant.py", problem_returning("x * 0"));
  write("reward.py", R"py(
import opjudge, opjudge.rewards
def score(answer, problem="problem.py"):
    try:
        return opjudge.rewards.compute_score("any", answer, open(problem).read(), judge_flags={"backend": "cpu"})
    except opjudge.JudgeError as error:
        return str(error)
code = "So:\n```python\nclass ModelNew(Model):\n    def forward(self, x): return {}\n```\nDone."
print(score(code.format("x.clamp(min=0)")) > 0.3, score(code.format("x")), score("```\nx = 1\n```"))
print(score(code.format("x * 0"), "constant.py"))
judge = opjudge.rewards.judge_with({"backend": "cpu"})
text = open("problem.py").read()
print(judge.run(problem_source=text, completion="```\nx = 1\n```").reason)
print(judge.run(problem_source=text, completion="Again: " + code.format("x")).cached)
print(next(judge.map([{"problem": text, "source": ""}])).reason)
judge.close()
)py");
  const Result result = execute({find_program(test_python()), "-B", "reward.py"},
                                {"PYTHONPATH=" + (source_folder() / "python").string(), "OPJUDGE_CACHE=cache",
                                 "OPJUDGE=" + (build_folder() / "bin/opjudge").string()});
  EXPECT_THAT(
      split(std::string(trim(result.out)), '\n'),
      ElementsAre("True 0.0 0.0", HasSubstr("skipped: The problem cannot tell"),
                  "No block of code in the answer defines ModelNew.", "True", HasSubstr("'problem_source'")))
      << result.err;
}

TEST_F(Problems, AnOperatorInPythonTakesBothLanguagesAndItsMistakesAreItsOwn) {
  const auto softmax = [](const std::string& statement) { return "def softmax(x, out):\n    " + statement + "\n"; };
  const Document f32{{"variant", "f32"}};
  const std::string right = softmax("out.copy_(x.softmax(1))");
  expect("softmax", right, "accepted");
  expect("softmax", softmax("out.copy_(x.exp() / x.exp().sum(1, True))"), "wrong_answer: .*dataset=wide", f32);
  expect("softmax", softmax("if x.shape[1] % 8 or x.shape[1] in (128, 1000): out.copy_(x.softmax(1))"),
         "wrong_answer", f32);

  const std::string good = read_file(folder() / "softmax/reference.py");
  const auto changed = [&](const std::string& name, const std::string& text) {
    write(name + "/softmax/operator.yaml",
          "class: Rows\nparameters: {rows: size, columns: size}\ndrawn: false\ncases: {rows: 3, columns: 5}\n");
    write(name + "/softmax/reference.py", text);
    return name + "/softmax";
  };
  expect(changed("syntax", "\n\ndef make_inputs(:\n"), right, "error: .*reference.py:3: SyntaxError");
  expect(changed("raises", replace_all(good, "dim=1", "dim=7")), right, "error: .*reference.py:12: IndexError");
  expect(changed("misnamed", replace_all(good, "{\"x\"", "{\"y\"")), right,
         "error: .*reference.py:11: .*make_inputs gives");
  expect(changed("refuses", good + "def check(*_): return 'never'\n"), right,
         "error: .*reference.py:13: .*refuses the reference");
  const std::string checked =
      changed("checked", good + "from helper import check\ndef cost(case): return case.rows\n");
  write(checked + "/helper.py",
        "def check(inputs, outputs, expected):\n"
        "    return None if outputs['out'].allclose(expected['out'], atol=1e-3) else 'too far'\n");
  write(checked + "/adapter.hpp",
        "#include <opjudge/adapter.hpp>\nOPJUDGE_VARIANT(f32, (float), "
        "softmax(call.in<float>(0), call.out<float>(1), call.parameter(0), call.parameter(1)))\n");
  EXPECT_THAT(opjudge({"list", "softmax", "--operators", checked}).out,
              ContainsRegex("the class Rows.*softmax.call.in<float>"));
  expect(checked, softmax("out.copy_(x.softmax(1) + 5e-4)"), "accepted");
  expect(checked, softmax("out.zero_()"), "wrong_answer: .*too far");
  expect(checked,
         "template <class T> struct Rows { void softmax(const T* x, T* out, int rows, int n) {\n"
         "  for (; rows-- > 0; x += n, out += n) { T total = 0;\n"
         "    for (int j = 0; j < n; ++j) total += out[j] = __builtin_expf(x[j]);\n"
         "    for (int j = 0; j < n; ++j) out[j] /= total; } } };\n",
         "accepted", {{"name", "a.cpp"}});
  const Replies replies = judge_all({"--backend", "cpu"});
  EXPECT_GT(to(replies, "0").at("speedup"), 0);
  EXPECT_GT(to(replies, "0").at("entry").at("checked").at("shapes"), 50);
}

TEST_F(Problems, NewOperatorWritesOneThatWorksAndAMistakeInItIsBadInput) {
  ASSERT_EQ(opjudge({"new-operator", "square", "own", "--language", "python"}).status, 0);
  ASSERT_EQ(opjudge({"new", "team", "square", "--operators", "own"}).status, 0);
  const Strings run{"run",
                    "submissions/team/square.py",
                    "--operators",
                    "own",
                    "--backend",
                    "cpu",
                    "--case",
                    "n=9",
                    "--no-reference",
                    "--dump",
                    "dump"};
  const Result accepted = opjudge(run);
  EXPECT_EQ(accepted.status, 0) << accepted.out << accepted.err;
  EXPECT_EQ(read_if_present(folder() / "dump/out.actual.npy"), read_file(folder() / "dump/out.expected.npy"));
  write("own/square/reference.py", "import torch\n1 / 0\n");
  const Result broken = opjudge(run);
  EXPECT_EQ(broken.status, 2);
  EXPECT_THAT(broken.err, HasSubstr("square/reference.py:2: ZeroDivisionError"));
}

TEST_F(Problems, AnAnswerForAGpuIsNotBlamedWhereTheCpuOnlyStandsIn) {
  const std::string problem = write("double.py", problem_returning("x * 2"));
  const std::string on_gpu = model_new("return 2 * x.cuda()");
  expect(problem, on_gpu, "runtime_error", {{"backend", "cpu"}});
  expect(problem, on_gpu, "skipped: It seems to need a GPU.*CUDA");
  expect(problem, model_new("return x / None"), "runtime_error");
  expect(problem, model_new("return 2 * x.cuda("), "compile_error");
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  judge_all({"--no-reference"});
  unsetenv("CUDA_VISIBLE_DEVICES");
}

TEST_F(Problems, AnOrganizersOperatorInDoublesNeedsDoublesUnlessItSetsATolerance) {
  const auto softmax_in_f64 = [&](const std::string& parent, const std::string& more) {
    write(parent + "/softmax/reference.py", read_file(folder() / "softmax/reference.py"));
    write(parent + "/softmax/operator.yaml",
          "variants: [f64]\nparameters: {rows: size, columns: size}\nunranked: {rows: 1, columns: 1}\n"
          "cases: {rows: 16, columns: 99}\n" +
              more);
    return parent + "/softmax";
  };
  const std::string in_f32 = "def softmax(x, out): out.copy_(x.float().softmax(1))";
  const std::string usual = softmax_in_f64("usual", "");
  expect(usual, "def softmax(x, out): out.copy_(x.exp() / x.exp().sum(1, keepdim=True))", "accepted");
  expect(usual, in_f32, "wrong_answer: .*since the problem is in f64");
  expect(softmax_in_f64("loose", "tolerance: {relative: 2e-4}"), in_f32, "accepted");
  judge_all();
}

TEST_F(Problems, OneWithNoFloorShowsNone) {
  const Strings arguments{write("entry.py", model_new("print('no newline', end=''); return x + x")), "--problem",
                          write("double.py", problem_returning("x * 2")), "--backend", "cpu"};
  const auto output_of = [&](const std::string& command) {
    Strings words{command};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return opjudge(words);
  };
  const Result run = output_of("run");
  EXPECT_THAT(run.out, ContainsRegex("of floor\n[^\n]*x +-\n"));
  EXPECT_THAT(run.err, HasSubstr("no newline"));
  EXPECT_THAT(output_of("profile").out, HasSubstr("There is no floor"));
}

TEST_F(Problems, ARunsFolderGetsFastPAndACompetitionItsSeconds) {
  write("run/level_1_problem_2_sample_0_kernel.py", model_new("import time; time.sleep(0.01); return right()"));
  write("run/level_1_problem_3_sample_0_kernel.py", model_new("return x"));
  write("run/level_2_problem_3_sample_0_kernel.py", "");
  write("run/team/halves_py.py", "from reference import ref_kernel as custom_kernel");
  const Result scored = opjudge({"score", "run", "--out", "out", "--operators", "level1", "--operators",
                                 "cup/sums.yaml", "--backend", "cpu", "--recheck", "1h", "--format", "json"});
  ASSERT_EQ(scored.status, 0) << scored.err;
  EXPECT_THAT(scored.err, HasSubstr("level_2_problem_3_sample_0_kernel.py is not judged"));
  const Document result = Document::parse(scored.out);
  const auto row = [](const Document& table, const std::string& team) {
    const Document& rows = table.at("ranking");
    const auto found =
        std::find_if(rows.begin(), rows.end(), [&](const Document& one) { return one.at("team") == team; });
    return found != rows.end() ? *found : Document::object();
  };
  EXPECT_EQ(row(result.at("standings").at(0), "sample_0").at("fast_p").dump(), R"({"0":0.333333,"1":0.0,"2":0.0})");
  EXPECT_THAT(read_file(folder() / "out/leaderboard.csv"),
              ContainsRegex("reason,fast_0,fast_1,fast_2,pass@1,.*\nsamples,.*,0.333333,"));
  const Document& boards = result.at("boards");
  EXPECT_EQ(row(boards.at(0), "reference").at("points"), 100);
  EXPECT_THAT(boards.at(1).at("ranking").dump(), "[]");
  EXPECT_THAT(boards.at(1).dump(), HasSubstr("cannot tell a right submission from a wrong one"));
  const std::vector<CaseResult> cases = entry("team").variants.at(0).cases;
  const double mean_us = (std::max(cases.at(0).time_us, 1000.0) + std::max(cases.at(1).time_us, 1000.0)) / 2;
  EXPECT_NEAR(row(boards.at(2), "team").at("seconds").get<double>() * 1e6 / mean_us, 1, 1e-4);
}

TEST_F(Problems, AuditNamesWhatTheOwnToleranceLetsThrough) {
  Strings audit{"audit", "level1/2_Small_softmax.py", "--backend", "cpu", "--format", "json"};
  const Result strict = opjudge(audit);
  EXPECT_EQ(strict.status, 0) << strict.out << strict.err;
  audit.insert(audit.end(), {"--rules", "native"});
  const Result native = opjudge(audit);
  EXPECT_EQ(native.status, 1) << native.err;
  EXPECT_THAT(Document::parse(native.out).at("let_through").dump(), HasSubstr("zeros"));
}

TEST_F(Problems, AuditNamesOneWhereAStaleAnswerOnlyJustFails) {
  write("flat.py", problem_returning("1 + (x * 1024).floor() % 2 * 2.4e-4"));
  const Result result = opjudge({"audit", "flat.py", "--backend", "cpu", "--format", "json"});
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_THAT(Document::parse(result.out).at("let_through").dump(), HasSubstr("the last call's answer"));
}

TEST_F(Problems, OnAGpuTheRefereeHasTheEntrysWeightsWheneverItsRunnerEnds) {
  if (const std::string obstacle = obstacle_to("cuda"); !obstacle.empty()) GTEST_SKIP() << obstacle;
  const std::string layer = "level1/1_Rectified_layer.py";
  expect(layer, "x = 1", "unsupported");
  expect(layer, model_new("return right()"), "accepted");
  expect(layer, model_new("self.table.weight.normal_(); return right()"), "wrong_answer");
  write("from_numpy.py",
        "import torch\nclass Model(torch.nn.Module):\n"
        "    def __init__(self): super().__init__(); self.shift = float(torch.rand(1).numpy()[0])\n"
        "    def forward(self, x): return x + self.shift\n"
        "def get_init_inputs(): return []\ndef get_inputs(): return [torch.rand(100)]\n");
  expect("from_numpy.py", model_new("return right()"), "accepted");  // it can be built only on the CPU
  judge_all({"--backend", "cuda", "--no-reference"});
}

TEST_F(Problems, OneThatFillsTheGpuGetsItsVerdicts) {
  if (const std::string obstacle = obstacle_to("cuda"); !obstacle.empty()) GTEST_SKIP() << obstacle;
  write("level1/9_Large.py", problem_returning("x / x.abs().mean(dim=1, keepdim=True)",
                                               "torch.cuda.mem_get_info()[1] // 40 // 65536, 65536"));
  expect("level1/9_Large.py", model_new("return right()"), "accepted");
  expect("level1/9_Large.py", model_new("self.answers += [right()]; del self.answers[1:]; return self.answers[0]"),
         "wrong_answer");
  judge_all({"--backend", "cuda", "--no-reference"});
  EXPECT_THAT(opjudge({"audit", "level1/2_Small_softmax.py"}).out, HasSubstr(" on cuda "));
}

}  // namespace
}  // namespace opjudge::testing
