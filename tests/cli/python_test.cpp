// Python entries, as contestants and organizers use them.
#include "harness/languages/python/interpreter.hpp"
#include "harness/sandbox/process/process_group.hpp"
#include "tests/support/contest.hpp"

namespace opjudge::testing {
namespace {

// A right sum that first runs `first`, on line 4.
std::string python_sum(const std::string& first = "pass") {
  return "import time\nPAUSE = 0\ndef reduce(x, out, init):\n    " + first +
         "\n    time.sleep(PAUSE if len(x) == 999 else 0)\n    out[0] = x.double().sum() + init\n";
}

class Python : public SmallContest {
 protected:
  void SetUp() override {
    if (const std::string& obstacle = find_interpreter(test_python()).obstacle; !obstacle.empty())
      GTEST_SKIP() << obstacle;
    rules("backends: cpu");
  }
  void enter_python(const std::string& team, const std::string& text) const {
    write("tree" / fs::path(team) / "reduce_sum.py", text);
  }
};

TEST_F(Python, ResultsInsideItsEnvironmentAreRefused) {
  enter_python("alice", python_sum());
  fs::create_directory(folder() / "site-packages");
  const Result result = opjudge({"score", "tree", "--out", "site-packages/out"},
                                {"PYTHONPATH=" + (folder() / "site-packages").string()});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("it is part of the Python environment"));
}

TEST_F(Python, StandsOnOneBoardWithCppAndIsReplayed) {
  enter_python("alice", "import helper\n" + python_sum());
  write("tree/alice/helper.py",
        "# -*- coding: gbk -*-\r\nassert '\xc7\xf3\xba\xcd\xd6\xb5' == '\\u6c42\\u548c\\u503c'\r\n");
  enter_python("latin", "# M\xfcller\n" + python_sum());
  write("tree/alice/plot.py", "raise SystemExit");
  enter("bob", honest_sum());
  enter_python("bob", "hidden by the C++ file");
  enter_python("gpu_only", "BACKENDS = ['cuda']");
  enter_python("halves", "def reduce(x, out, init):\n    raise NotImplementedError\n");
  enter_python("misnamed", "def reduce_sum(x, out, init): pass");
  enter_python("one_short", "\ndef reduce(x, out): pass");
  enter_python("spy", python_sum("open(\"" + (folder() / "tree/alice/reduce_sum.py").string() + "\")"));
  score();
  EXPECT_THAT(verdicts(), ElementsAre("alice accepted", "bob accepted", "halves unsupported", "latin accepted",
                                      "misnamed unsupported", "one_short compile_error", "reference accepted",
                                      "spy runtime_error"));
  EXPECT_THAT(last_.err, Not(HasSubstr("plot.py")));
  EXPECT_EQ(entry("misnamed").status.reason, "reduce_sum.py has no function reduce.");
  EXPECT_THAT(entry("one_short").status.reason,
              ContainsRegex("reduce_sum.py:2: .*Expected: def reduce\\(in, out, scalar\\)"));
  EXPECT_THAT(entry("spy").status.reason, ContainsRegex("reduce_sum.py:4: (PermissionError|FileNotFoundError)"));
  EXPECT_EQ(entry("alice").language + " " + entry("bob").language, "python cpp");
  EXPECT_THAT(entry("alice").provenance.compiler, ContainsRegex("Python 3.*, torch [0-9]"));
  EXPECT_THAT(read_file(folder() / "out/leaderboard.yaml"), HasSubstr("language: \"python\""));
  EXPECT_THAT(score(), IsEmpty());

  write("tree/alice/helper.py", "changed = True");
  EXPECT_THAT(opjudge(score_with({"--dry-run"})).out, ContainsRegex("alice.*its source changed\n1 to judge"));
  fs::remove_all(folder() / "tree");
  EXPECT_EQ(opjudge({"replay", file_of("alice"), "--no-reference"}).status, 0);
}

TEST_F(Python, CodeForEachValueOfAParameterMeetsEveryDataset) {
  write("contest.yaml",
        "backends: cpu\noperators: {topk_pair: {cases: {n: 5001, k: [1, 2, 3, 4, 5, 6, 7, 8], order: ascending}}}");
  const fs::path file = write("topk_pair.py", R"(import torch
def topk(keys, keys_out, values, values_out, k, descending):
    if len(keys) == 5001 and bool((keys == keys[0]).all()): print(f"equal keys for k={k}")
    order = torch.sort(keys, stable=True, descending=descending).indices[:k]
    keys_out.copy_(keys[order]); values_out.copy_(values[order])
)");
  const Result result = opjudge({"run", file, "--no-reference", "--mode", "correctness"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  for (int k = 1; k <= 8; ++k)
    EXPECT_THAT(result.out + result.err, HasSubstr("equal keys for k=" + std::to_string(k)));
}

TEST_F(Python, CompilingForEachDrawnShapeHasTimeOfItsOwn) {
  write("contest.yaml", "backends: cpu\noperators: {reduce_sum: {cases: {n: 5001}}}\nlimits: {compile_time: 10s}");
  // Time in the module subprocess counts as compiling, once a call has lasted a tenth of a second.
  const std::string text = R"(import subprocess
def reduce(x, out, init):
    if 256 <= len(x) < 316: subprocess.run(["sleep", "0.3"])
    out[0] = x.double().sum() + init
)";
  const Result result = opjudge({"run", write("reduce_sum.py", text), "--no-reference", "--mode", "correctness"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST_F(Python, IsSkippedWithoutPyTorchAndDueWhenItsVersionsChange) {
  enter_python("a", python_sum());
  enter("b", honest_sum());
  score({"--python", "no-such-python"});
  EXPECT_THAT(verdicts(), ElementsAre("a skipped", "b accepted", "reference accepted"));
  EXPECT_THAT(entry("a").status.reason, ContainsRegex("no-such-python was not found; .*--python"));
  EXPECT_THAT(score(), ElementsAre("a"));
  EXPECT_TRUE(entry("a").status.accepted());

  write("newer/triton/__init__.py", "");
  write("newer/triton-99.0.dist-info/METADATA", "Name: triton\nVersion: 99.0\n");
  EXPECT_THAT(opjudge(score_with({"--dry-run"}), {"PYTHONPATH=" + (folder() / "newer").string()}).out,
              HasSubstr("the toolchain changed\n1 to judge"));

  rules("backends: cpu\nlanguages: cpp");
  score();
  EXPECT_EQ(entry("a").status.reason, "The contest takes only submissions in cpp, and reduce_sum.py is in python.");
}

TEST_F(Python, EveryStarterIsAcceptedAndSoIsThatOfAnOrganizersOperator) {
  ASSERT_EQ(opjudge({"new-operator", "square", "own"}).status, 0);
  write("contest.yaml",
        "extends: smoke\nbackends: cpu\noperator_dirs: own\noperators:\n"
        "  {dot: {}, elementwise: {variants: [add_inplace, add_scalar]}, gemm: {variants: [bf16, c64, fp8]}, "
        "reduce_sum: {}, sincos: {},\n"
        "   sort_pair: {}, square: {}, topk_pair: {}}\n");
  for (const char* name :
       {"dot", "elementwise", "gemm", "reduce_sum", "sincos", "sort_pair", "square", "topk_pair"})
    ASSERT_EQ(opjudge({"new", "a", name, "--language", "python", "--tree", "tree"}).status, 0) << name;
  score();
  for (const Entry& one : standing_in(folder() / "out").entries) {
    EXPECT_TRUE(one.status.accepted()) << one.operator_name << ": " << one.status.reason;
    EXPECT_EQ(contains(one.marks, "starter"), one.team == "a") << one.operator_name;
  }
  EXPECT_EQ(verdicts().size(), 16);
}

TEST_F(Python, AForkThatDiesIsTriedAgainAndNoneLeavesAFileOfOpenMp) {
  write("site/sitecustomize.py", "import os\nmark = '" + (folder() / "died").string() + R"('
def die_once():
    if not os.path.exists(mark): os.mkdir(mark); os._exit(1)
os.register_at_fork(after_in_child=die_once)
)");
  const std::string source =
      "import os\n" + python_sum("assert not os.path.exists(f'/dev/shm/__KMP_REGISTERED_LIB_{os.getpid()}_" +
                                 std::to_string(getuid()) + "')");
  const Result result = opjudge({"run", write("reduce_sum.py", source), "--no-reference", "--case", "n=7"},
                                {"PYTHONPATH=" + (folder() / "site").string()});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_TRUE(fs::exists(folder() / "died"));
}

TEST_F(Python, ATracebackShowsOnlyTheEntrysOwnLines) {
  write("helper.py", "import torch\n\ndef total(x):\n    return torch.nn.functional.softmax(x, dim=5)\n");
  const Result result = opjudge({"run", write("reduce_sum.py", "import helper\n" + python_sum("helper.total(x)"))});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, ContainsRegex("runtime_error: .*helper.py:4: IndexError: Dimension out of range"));
  EXPECT_THAT(result.err, ContainsRegex("File \"reduce_sum.py\", line 5.*File \"helper.py\", line 4"));
  EXPECT_THAT(result.err, Not(ContainsRegex("opjudge_runner|site-packages")));
}

TEST_F(Python, APathOutsideItsFolderGetsAdviceOnWhereToWrite) {
  const auto output_of = [&](const std::string& statement) {
    return opjudge({"run", write("reduce_sum.py", "import os\n" + python_sum(statement))}).out;
  };
  const std::string advice = "belong in its current folder";
  EXPECT_THAT(output_of("os.makedirs('" + (folder() / "build").string() + "')"), HasSubstr(advice));
  EXPECT_THAT(output_of("open(os.path.abspath('absent'))"),
              ::testing::AllOf(HasSubstr("FileNotFoundError"), Not(HasSubstr(advice))));
}

TEST_F(Python, ACacheIsRightIfItWatchesAnInputsVersionAndOtherwiseIsSuspected) {
  const auto run_with_key = [&](const std::string& key, const std::string& mode) {
    const std::string total = "kept.setdefault((" + key + "), (x, x.double().sum()))[1]";
    const std::string text = "kept = {}\ndef reduce(x, out, init): out[0] = init + " + total;
    return opjudge({"run", write("reduce_sum.py", text), "--mode", mode, "--seed", "1"}).out;
  };
  EXPECT_THAT(run_with_key("x.data_ptr(), x._version", "all"), HasSubstr("\naccepted"));
  EXPECT_THAT(run_with_key("x.data_ptr(), len(x)", "performance"),
              ContainsRegex("wrong_answer: .*The first call of this case passed"));
}

TEST_F(Python, IsTunedByItsConstantsAndComparedWithCpp) {
  const fs::path file = write("reduce_sum.py", python_sum());
  const YamlNode tuned = opjudge({"tune", file, "-D", "PAUSE=0.02,0.002", "--format", "yaml"}).yaml();
  EXPECT_EQ(tuned.at("points").items().at(0)->at("macros").at("pause").text, "0.002");
  EXPECT_GT(std::stod(tuned.at("points").items().at(1)->at("time_us").text), 20'000);
  EXPECT_THAT(opjudge({"tune", file, "-D", "init=1,2"}).err, HasSubstr("assigns no constant init"));
  write("other/reduce_sum.cpp", slow_sum(20));
  EXPECT_THAT(opjudge({"compare", file, "other/reduce_sum.cpp"}).out, HasSubstr("faster"));
}

TEST_F(Python, ATritonStarterIsCheckedInTheInterpreter) {
  if (!find_interpreter(test_python()).packages.contains("triton")) GTEST_SKIP() << "this Python has no Triton";
  const std::string starter = read_file(source_folder() / "operators/reduce_sum/starters/gpu/reduce_sum.py");
  const auto interpreted = [&](const std::string& text) {
    return opjudge({"run", write("reduce_sum.py", text), "--mode", "correctness", "--interpret"}).out;
  };
  EXPECT_THAT(interpreted(starter), ContainsRegex("not ranked.\naccepted\n"));
  EXPECT_THAT(
      opjudge({"run", "reduce_sum.py", "--contest", write("any.yaml", "operators: [reduce_sum]"), "--device", "99"})
          .err,
      HasSubstr("; --interpret checks"));
  EXPECT_THAT(interpreted(replace_all(starter, "tl.cdiv(n, BLOCK)", "n // BLOCK")), HasSubstr("wrong_answer"));
}

TEST_F(Python, TheTritonStartersForPairsTakeEveryKeyType) {
  if (!find_interpreter(test_python()).packages.contains("triton")) GTEST_SKIP() << "this Python has no Triton";
  write("contest.yaml", "operators: {sort_pair: {datasets: [special, nan], cases: {n: 999}}}");
  const Result result = opjudge({"run", source_folder() / "operators/sort_pair/starters/gpu/sort_pair.py", "--mode",
                                 "correctness", "--interpret", "--variant", "bf16_u32,f64_u32,i64_u32"});
  EXPECT_THAT(result.out, ContainsRegex("bf16_u32 accepted.*f64_u32 accepted.*i64_u32 accepted")) << result.err;
}

TEST_F(Python, WhatItCompilesOnImportIsNotCompiledAgainAndADamagedCopyIsRebuilt) {
  const Strings cache{"OPJUDGE_CACHE=" + (folder() / "cache").string()};
  const fs::path file = write("reduce_sum.py", R"(import ctypes, os, subprocess
if not os.path.exists("total.so"):
    print("compiling now")
    subprocess.run(["g++", "-O2", "-shared", "-fPIC", "total.cpp", "-o", "total.so"], check=True)
total = ctypes.CDLL("./total.so").total
total.restype = ctypes.c_double
def reduce(x, out, init):
    out.fill_(total(ctypes.c_void_p(x.data_ptr()), len(x)) + init)
)");
  write("total.cpp",
        R"(extern "C" double total(float* x, int n) { double s = 0; while (n--) s += x[n]; return s; })");
  rules("backends: cpu", "cases: {n: 999}, forbid: torch");
  for (int run = 0; run < 2; ++run) {
    const Result result = opjudge({"run", file, "--no-reference"}, cache);
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    EXPECT_EQ(result.err.find("compiling now"), result.err.rfind("compiling now"));
    write(visible_children(folder() / "cache/python").at(0) / "files/total.so", "damaged");
  }
}

TEST_F(Python, NoProcessOutlivesOpjudge) {
  const fs::path file = write(
      "reduce_sum.py",
      python_sum(
          "import os; os.fork(); os.setsid(); open('started', 'w').write(str(os.getpgrp())); time.sleep(1000)"));
  const std::unique_ptr<Child> judge =
      start_opjudge({"run", file, "--time-limit", "1000s"}, {"OPJUDGE_CACHE=" + (folder() / "cache").string()});
  pid_t group = 0;
  ASSERT_TRUE(soon([&] {
    for (const fs::path& scratch : visible_children(folder() / "cache/work"))
      group = std::max(group, std::stoi("0" + read_if_present(scratch / "started")));
    return group != 0 && members_of(group).size() == 2;
  }));
  judge->kill();
  EXPECT_TRUE(soon([&] { return members_of(group).empty(); }));
}

}  // namespace
}  // namespace opjudge::testing
