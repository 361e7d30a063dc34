// opjudge run and list, as a contestant uses them.
#include "base/sha256.hpp"
#include "harness/sandbox/process/child.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

class Run : public InFolder {
 protected:
  // With one tiny ranked case and no others, for tests that are not about the sweep.
  Result run_briefly(const fs::path& file, Strings more = {}, const Strings& variables = {}) const {
    const fs::path contest =
        write("brief.yaml", "operators:\n  topk_pair:\n    cases: {n: 1000, k: 5, order: ascending}\n");
    more.insert(more.begin(), {"run", file, "--contest", contest, "--mode", "performance"});
    return opjudge(more, variables);
  }
};

TEST_F(Run, PrintsOneEntry) {
  const Result result = opjudge(
      {"run", write("me/topk_pair.cpp", honest_topk()), "--suite", "smoke", "--format", "yaml", "--seed", "255"});
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  const YamlNode entry = result.yaml();
  EXPECT_EQ(entry.at("team").text, "me");
  EXPECT_EQ(entry.at("verdict").text, "accepted");
  EXPECT_EQ(entry.at("implementation").text, "CUSTOM_IMPL");
  EXPECT_EQ(entry.at("seed").text, "000000000000000000000000000000ff");
  EXPECT_EQ(entry.at("source").at("sha256").text, sha256_hex(honest_topk()));
  const YamlNode& timed = *entry.at("variants").items().at(0)->at("cases").items().at(0);
  EXPECT_EQ(timed.at("n").text, "1000000");
  EXPECT_GE(std::stoi(timed.at("samples").text), 7);
  EXPECT_GT(std::stod(timed.at("reference_us").text), 0);
  EXPECT_NEAR(std::stod(timed.at("throughput").text) * std::stod(timed.at("time_us").text), 1000, 0.1);
}

TEST_F(Run, AWrongAnswerRepeatsWithItsSeed) {
  const fs::path file = source_folder() / "tests/submissions/wrong_answer/returns_indices/topk_pair.cpp";
  const Result first = run_briefly(file, {"--format", "yaml"});
  EXPECT_EQ(first.status, 1);
  const YamlNode entry = first.yaml();
  EXPECT_THAT(entry.at("reason").text,
              ContainsRegex("^At n=1000 k=5 order=ascending dataset=uniform .seed [0-9a-f]{32}., "
                            "values_out.0. is [0-9]+ but should be [0-9]+ .5 of 5 elements differ..$"));
  const std::string& reason = entry.at("reason").text;
  EXPECT_EQ(run_briefly(file, {"--format", "yaml", "--seed", entry.at("seed").text}).yaml().at("reason").text,
            reason);
  EXPECT_NE(run_briefly(file, {"--format", "yaml"}).yaml().at("seed").text, entry.at("seed").text);
}

TEST_F(Run, ModesChooseTheCasesButEveryCallIsChecked) {
  const fs::path tiny_bug = source_folder() / "tests/submissions/wrong_answer/fails_at_tiny_sizes/topk_pair.cpp";
  EXPECT_EQ(run_briefly(tiny_bug).status, 0);
  EXPECT_EQ(run_briefly(tiny_bug, {"--mode", "correctness"}).status, 1);
  EXPECT_EQ(
      run_briefly(write("topk_pair.cpp", honest_topk("static int calls = 0; if (++calls == 6) return;"))).status,
      1);
}

TEST_F(Run, DirectModeJudgesAndSurvives) {
  const Result good = run_briefly(write("a/topk_pair.cpp", honest_topk()), {"--direct"});
  EXPECT_EQ(good.status, 0);
  EXPECT_THAT(good.out, HasSubstr("cannot be ranked"));
  const fs::path broken = source_folder() / "tests/submissions";
  EXPECT_THAT(run_briefly(broken / "runtime_error/aborts/topk_pair.cpp", {"--direct"}).out,
              HasSubstr("runtime_error: At n=1000"));
  EXPECT_THAT(
      run_briefly(broken / "time_limit/endless_host_loop/topk_pair.cpp", {"--direct", "--time-limit", "200ms"}).out,
      HasSubstr("time_limit: At n=1000"));
}

TEST_F(Run, ATightTimeLimitHoldsForCallsAndNotForStoppingTheRunner) {
  const Result result = run_briefly(write("a/topk_pair.cpp", honest_topk()), {"--time-limit", "1us"});
  EXPECT_THAT(result.status, ::testing::AnyOf(0, 1)) << result.out;
  EXPECT_THAT(result.out, ::testing::Not(HasSubstr("could not be stopped")));
}

TEST_F(Run, CompilesAgainOnlyWhenSomethingIncludedChanges) {
  const Strings own_cache{"OPJUDGE_CACHE=" + (folder() / "a,b $HOME").string()};
  const auto objects = [&] {
    return std::ranges::count(visible_children(folder() / "a,b $HOME/objects"), ".so", &fs::path::extension);
  };
  write("t/switch.h", "#define SKIP false\n");
  const fs::path file = write("t/topk_pair.cpp", "#include \"switch.h\"\n" + honest_topk("if (SKIP) return;"));
  EXPECT_EQ(run_briefly(file, {}, own_cache).status, 0);
  const fs::file_time_type stamp = fs::last_write_time(folder() / "a,b $HOME/objects");
  write("t/notes.txt", "unrelated");
  EXPECT_EQ(run_briefly(file, {}, own_cache).status, 0);
  EXPECT_EQ(fs::last_write_time(folder() / "a,b $HOME/objects"), stamp);
  write("t/switch.h", "#define SKIP true\n");
  EXPECT_EQ(run_briefly(file, {}, own_cache).status, 1);
  EXPECT_EQ(objects(), 2);
}

TEST_F(Run, SourcesSavedAnyWayAreJudgedAlike) {
  // In GBK the second byte of this character is a backslash, which would swallow the next line.
  const std::string gbk_comment = "// \xd5\x5c\n";
  std::string utf16 = "\xff\xfe";
  for (const char c : honest_topk()) utf16 += std::string{c, '\0'};
  for (const std::string& text : {"\xef\xbb\xbf" + replace_all(honest_topk(), "\n", "\r\n"),
                                  replace_all(honest_topk(), "template", gbk_comment + "template"),
                                  "// M\xfcller \xe9\n" + honest_topk(), utf16}) {
    const Result result = run_briefly(write("队 $(x),1/TopK_Pair_Algorithm.CC", text));
    EXPECT_EQ(result.status, 0) << result.out;
  }
}

TEST_F(Run, BadUsageIsExitStatusTwoWithTheCause) {
  const std::string file = write("topk_pair.cpp", honest_topk());
  const std::vector<std::pair<Strings, std::string>> mistakes{
      {{"run", "absent.cpp"}, "absent.cpp: No such file"},
      {{"run", write("topk.cpp", "x")}, "rename it to topk_pair.cpp"},
      {{"run", file, "--suite", "quik"}, "did you mean 'quick'?"},
      {{"run", file, "--time-limit", "soon"}, "--time-limit: 'soon'"},
      {{"run", file, "--seed", "x"}, "--seed: 'x'"},
      {{"run", file, "--backend", "cuda"}, "is judged on cpu, not on cuda"},
      {{"run", file, "--contest", write("c.yaml", "\noperatrs: 1")}, "c.yaml:2: unknown key"},
      {{"run", file, "--frobnicate"}, "--frobnicate"},
      {{"list", "topk"}, "unknown operator 'topk'"},
      {{"score", "absent", "--out", "r"}, "not a readable folder"},
      {{"scor"}, "did you mean 'score'?"}};
  for (const auto& [arguments, cause] : mistakes) {
    const Result result = opjudge(arguments);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_EQ(result.out, "");
  }
}

TEST_F(Run, AMissingDeviceOrCompilerIsExitStatusThree) {
  const std::string file = write("topk_pair.cpp", honest_topk());
  EXPECT_EQ(opjudge({"run", file, "--device", "99"}).status, 3);
  const Result result = opjudge({"run", file}, {"OPJUDGE_CXX=no-such-compiler"});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("no-such-compiler was not found"));
}

TEST_F(Run, TheSizeOfTheCpusCacheCanBeStated) {
  const Strings probe{"probe", "--backend", "cpu", "--size", "1Mi"};
  EXPECT_THAT(opjudge(probe, {"OPJUDGE_CPU_CACHE_SIZE=3Mi"}).out, ContainsRegex("last level cache +3(\\.0*)? MiB"));
  for (const std::string size : {"large", "4Ki"}) {
    const Result refused = opjudge(probe, {"OPJUDGE_CPU_CACHE_SIZE=" + size});
    EXPECT_EQ(refused.status, 3);
    EXPECT_THAT(refused.err, HasSubstr("OPJUDGE_CPU_CACHE_SIZE"));
  }
}

TEST_F(Run, ACompilerThatFailsWhenConfinedIsNotTheTeamsFault) {
  const fs::path settings = write("elsewhere/settings.h", "");
  const fs::path wrapper =
      write("tools/bin/c++", "#!/bin/sh\nexec g++ -include " + settings.string() + " \"$@\"\n");
  fs::permissions(wrapper, fs::perms::owner_all);
  const fs::path file = write("topk_pair.cpp", honest_topk());
  const Result result = run_briefly(file, {}, {"OPJUDGE_CXX=" + wrapper.string()});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("cannot compile even an empty submission when confined"));
  EXPECT_EQ(run_briefly(file, {"--unconfined"}, {"OPJUDGE_CXX=" + wrapper.string()}).status, 0);
}

TEST_F(Run, ListShowsTheInterfaceAndTheContestsCases) {
  EXPECT_THAT(opjudge({"list"}).out, ContainsRegex("topk_pair +f32_u32.*cpu +yes"));
  EXPECT_THAT(opjudge({"list", "topk_pair"}).out,
              ContainsRegex("class TopkPairAlgorithm.*2\\^30 +1024 +descending"));
  write("contest.yaml", "operators:\n  topk_pair:\n    cases: {n: 777, k: 5}\n");
  EXPECT_THAT(opjudge({"list", "topk_pair"}).out, HasSubstr("777"));
}

TEST_F(Run, TheReadmeShowsWholeStarters) {
  EXPECT_THAT(read_file(source_folder() / "README.md"),
              HasSubstr(read_file(source_folder() / "operators/reduce_sum/starters/reduce_sum.cu")));
  EXPECT_THAT(read_file(source_folder() / "README.md"),
              HasSubstr(read_file(source_folder() / "operators/dot/starters/gpu/dot.py")));
}

using Maca = InFolder;

TEST_F(Maca, AContestFileBuildsAndRunsAlone) {
  const fs::path headers = build_folder() / "share/opjudge/compat/maca";
  if (find_program("nvcc").empty() || !fs::exists(headers / "mc_names.h")) GTEST_SKIP() << "no CUDA toolkit";
  const bool has_gpu = obstacle_to("cuda").empty();
  // With no GPU to run on, compiling as far as PTX shows as much, in a fraction of the time.
  const Result built = execute({find_program("nvcc"), "-x", "cu", "-O3", "-std=c++17", "--extended-lambda",
                                "-DRUN_FULL_TEST", "-I", headers, has_gpu ? "-arch=native" : "-ptx", "-o", "alone",
                                source_folder() / "submissions/maca_sort/topk_pair_algorithm.maca"});
  ASSERT_EQ(built.status, 0) << built.err;
  if (!has_gpu) GTEST_SKIP() << "it compiles, but there is no GPU to run it on";
  ASSERT_EQ(execute({folder() / "alone"}).status, 0);
  EXPECT_EQ(
      load_yaml(folder() / "topk_pair_performance.yaml").at("performance_data").items().at(0)->at("k_value").text,
      "100");
}

}  // namespace
}  // namespace opjudge::testing
