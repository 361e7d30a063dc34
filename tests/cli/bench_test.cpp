// The contestant's commands, on each back end.
#include <csignal>

#include "datasets/npy/npy.hpp"
#include "tests/support/contest.hpp"

namespace opjudge::testing {
namespace {

class AtTheBench : public InFolder, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (const std::string obstacle = obstacle_to(GetParam()); !obstacle.empty()) GTEST_SKIP() << obstacle;
  }
  static bool on_cpu() { return GetParam() == "cpu"; }

  // An addition, on line 3, that `body` does for element i.
  fs::path adder(const std::string& team, const std::string& body) const {
    const std::string loop =
        on_cpu() ? "for (int i = 0; i < n; ++i) one(a, b, out, n, i);" : "all<<<n / 256 + 1, 256>>>(a, b, out, n);";
    return write(
        fs::path(team) / (on_cpu() ? "elementwise.cpp" : "elementwise.cu"),
        std::string("#include <opjudge/backends/portable.hpp>\n") + (on_cpu() ? "" : "__device__ ") +
            "inline void one(const float* a, const float* b, float* out, int n, int i) {\n" + body + "\n}\n" +
            (on_cpu() ? ""
                      : "__global__ void all(const float* a, const float* b, float* out, int n) { if (int i = "
                        "blockIdx.x * 256 + threadIdx.x; i < n) one(a, b, out, n, i); }\n") +
            "template <class T> struct ElementwiseAlgorithm { void add(const T* a, const T* b, T* out, int n) { " +
            loop + " } };\n");
  }
  const std::string right_ = "out[i] = a[i] + b[i];";
  const std::string slow_ =
      "float x = a[i]; for (int j = 0; j < 300; ++j) x = x * 0.5F + 1; out[i] = x == 0.123F ? 0 : a[i] + b[i];";
};

TEST_P(AtTheBench, AStarterIsAcceptedAndNeverOverwritten) {
  const Strings command{"new", "我的 team", "dot", "--backend", GetParam(), "--format", "yaml"};
  const std::string file = opjudge(command).yaml().at("file").text;
  EXPECT_THAT(read_file(folder() / file), ::testing::StartsWith("// dot: "));
  EXPECT_THAT(read_file(folder() / "submissions/我的 team/compile_commands.json"), HasSubstr(file));
  const YamlNode entry = opjudge({"run", file, "--suite", "smoke", "--no-reference", "--format", "yaml"}).yaml();
  EXPECT_EQ(entry.at("verdict").text + " " + entry.at("marks").scalars().at(0), "accepted starter");
  write(file, "mine");
  EXPECT_EQ(opjudge(command).status, 2);
  EXPECT_EQ(read_file(folder() / file), "mine");
  EXPECT_EQ(opjudge({"new", "../out", "dot"}).status, 2);
}

TEST_P(AtTheBench, AWrongAnswerIsRepeatedAndDumped) {
  const Result first = opjudge({"run", adder("it's", "out[i] = n == 1031 && i == 7 ? 12345 : a[i] + b[i];"),
                                "--suite", "smoke", "--variant", "add"});
  ASSERT_EQ(first.status, 1) << first.err;
  const std::string command = first.err.substr(first.err.find("opjudge run "));
  const Result again =
      execute({"/bin/sh", "-c", "\"$0\"/" + std::string(trim(command)) + " --dump d", build_folder() / "bin"});
  EXPECT_EQ(again.out.substr(again.out.rfind("wrong_answer")), first.out.substr(first.out.rfind("wrong_answer")));
  const auto element = [&](const char* name) { return load_npy(folder() / "d/add" / name).at(7); };
  EXPECT_EQ(element("out.actual.npy"), 12345);
  EXPECT_EQ(element("out.expected.npy"),
            static_cast<float>(element("a.input.npy")) + static_cast<float>(element("b.input.npy")));
}

TEST_P(AtTheBench, ASanitizerPointsAtTheLine) {
  const auto sanitized = [&](const std::string& body) {
    return opjudge({"run", adder("a", body), "--sanitize", "--variant", "add", "--case", "n=257"});
  };
  const Result clean = sanitized(right_);
  if (contains(clean.err, "needs compute-sanitizer")) GTEST_SKIP() << clean.err;
  EXPECT_EQ(clean.status, 0) << clean.err;
  for (const std::string& fault :
       {std::string("if (a[i + 1] == 0.123F) return;"),
        std::string(on_cpu() ? "volatile int large = n * 0x7000000;"
                             : "volatile __shared__ int last; last = i; if (last < 0) return;")}) {
    const Result result = sanitized(fault + right_);
    EXPECT_THAT(result.out, ContainsRegex("runtime_error: elementwise.c[pu]+:3: ")) << result.err;
  }
}

TEST_P(AtTheBench, CompareTellsSlowerFromFaster) {
  const fs::path quick = adder("quick", right_);
  const fs::path slow = adder("slow", slow_);
  const auto compared = [&](const fs::path& first, const fs::path& second) {
    return opjudge({"compare", first, second, "--case", on_cpu() ? "n=20K" : "n=2^24", "--fail-if-slower", "2%",
                    "--format", "yaml"});
  };
  const Result worse = compared(slow, quick);
  EXPECT_EQ(worse.status, 1) << worse.err;
  EXPECT_EQ(worse.yaml().at("cases").items().at(0)->at("result").text, "slower");
  const Result better = compared(quick, slow);
  EXPECT_EQ(better.status, 0);
  EXPECT_EQ(better.yaml().at("cases").items().at(0)->at("result").text, "faster");
  EXPECT_THAT(compared(quick, adder("wrong", "")).yaml().at("failure").text,
              ContainsRegex("wrong/elementwise.*: wrong_answer"));
}

TEST_P(AtTheBench, TuneRanksTheRightAndListsTheRest) {
  const fs::path file =
      adder("a", "static_assert(WAY != 3); if (WAY == 0) { " + slow_ + " } if (WAY == 1) " + right_);
  const Result result = opjudge({"tune", file, "-D", "WAY=0,1,2,3", "--variant", "add", "--case",
                                 on_cpu() ? "n=20K" : "n=2^24", "--format", "yaml"});
  ASSERT_EQ(result.status, 0) << result.err;
  const YamlNode report = result.yaml();
  Strings order;
  for (const YamlNode* point : report.at("points").items())
    order.push_back(point->at("macros").at("way").text + " " + point->at("verdict").text);
  EXPECT_THAT(order, ElementsAre("1 accepted", "0 accepted", "2 wrong_answer", "3 compile_error"));
  EXPECT_THAT(opjudge({"tune", file, "-D", "TYPO=1,2"}).err, HasSubstr("never mentions TYPO"));
  EXPECT_THAT(opjudge({"tune", adder("b", "#define WAY 7\n" + right_), "-D", "WAY=1"}).err,
              HasSubstr("defines WAY itself"));
}

TEST_P(AtTheBench, ProfileSaysWhereTheTimeGoes) {
  const fs::path file =
      on_cpu()
          ? adder("a", right_)
          : write(
                "a/elementwise.cu",
                replace_all(
                    read_file(adder("a", right_)), "all<<<",
                    "void* p; cudaMalloc(&p, 4096); cudaMemcpy(p, a, 4, cudaMemcpyDefault); cudaFree(p); all<<<"));
  const Result result =
      opjudge({"profile", file, "--case", on_cpu() ? "n=1M" : "n=2^24", "--counters", "--format", "yaml"});
  ASSERT_EQ(result.status, 0) << result.err;
  const YamlNode report = result.yaml();
  const YamlNode& call = *report.at("calls").items().at(0);
  EXPECT_EQ(call.at("bound").text, "bytes");
  Strings seen;
  for (const YamlNode* activity : call.at("activities").items())
    seen.push_back(activity->at("kind").text + " " + activity->at("bytes").text);
  std::ranges::sort(seen);  // the copy may begin after the host has gone on
  EXPECT_EQ(seen, on_cpu() ? Strings{} : (Strings{"allocate 4096", "copy 4", "free 4096", "kernel 0"}));
  if (call.find("no_counters") != nullptr) {
    EXPECT_THAT(result.err,
                ContainsRegex(on_cpu() ? "no counters: " : "no counters: .*(CTRPERM|not installed|namespaces)"));
  } else if (on_cpu()) {
    const YamlNode& first = *call.at("counters").items().at(0);
    EXPECT_GT(std::stod(first.at("value").text), 0) << first.at("counter").text;
  } else {
    EXPECT_THAT(read_file(folder() / "counters/add/n=16777216_dataset=uniform/basic.csv"),
                HasSubstr(R"("1 all","blocks","launch__grid_size","",65537)"));
  }
}

TEST_P(AtTheBench, ProbeKeepsItsUnitsApartAndEndsCleanly) {
  const YamlNode found = opjudge({"probe", "--backend", GetParam(), "--size", "8Mi", "--format", "yaml"}).yaml();
  EXPECT_NEAR(std::stod(found.at("read_gb_per_s").text) / std::stod(found.at("read_gib_per_s").text), 1.073742,
              1e-4);
  EXPECT_GT(std::stod(found.at("f32_fma_gflop_per_s").text), 0);
  EXPECT_EQ(found.find("host_to_device_pinned_gb_per_s") == nullptr, on_cpu());
  const std::unique_ptr<Child> watch = start_opjudge(
      {"probe", "--backend", GetParam(), "--size", "1Mi", "--watch", "--interval", "100ms", "--log", "kept"});
  ASSERT_TRUE(soon([&] { return std::ranges::count(read_if_present(folder() / "kept"), '\n') >= 2; }));
  kill(watch->id(), SIGINT);
  EXPECT_TRUE(watch->wait_for(Seconds{120}).value().clean());
  EXPECT_EQ(read_file(folder() / "kept"), read_file(folder() / "log"));
  EXPECT_THAT(read_file(folder() / "kept"), ContainsRegex("^2[0-9-]+T[0-9:.]+Z  memory in use"));
}

INSTANTIATE_TEST_SUITE_P(On, AtTheBench, ::testing::Values("cpu", "cuda"),
                         [](const auto& backend) { return backend.param; });

using Editing = InFolder;

TEST_F(Editing, WatchJudgesEverySave) {
  const fs::path file = write("reduce_sum.cpp", "#include \"own.h\"\n" + honest_sum("init += OFF;"));
  write("own.h", "#define OFF 1e9");
  const std::unique_ptr<Child> watch = start_opjudge({"run", file, "--watch", "--case", "n=5", "--no-reference"});
  ASSERT_TRUE(soon([&] { return contains(read_file(folder() / "log"), "waiting for a save"); }));
  write("own.h", "#define OFF 0");
  EXPECT_TRUE(soon([&] { return contains(read_file(folder() / "log"), "\naccepted\n"); }));
  EXPECT_THAT(read_file(folder() / "log"), HasSubstr("wrong_answer"));
}

TEST_F(Editing, ResourcesNeedNoDevice) {
  const auto report = [&](const char* threads) {
    return opjudge({"profile", "--static", source_folder() / "docs/examples/tuning/sincos.cu", "--arch", "sm_90a",
                    "-DHOLD=1", "-DPER_THREAD=32", std::string("-DTHREADS=") + threads, "--format", "yaml"});
  };
  const Result tight = report("1024");
  if (contains(tight.err, "was not found")) GTEST_SKIP() << tight.err;
  EXPECT_THAT(
      tight.err,
      ContainsRegex("warning: one_at_a_time spills .*allows 64; __launch_bounds__.512, 1. would allow 128"));
  EXPECT_EQ(tight.yaml().at("kernels").items().at(0)->at("bound_threads").text, "1024");
  EXPECT_EQ(report("512").yaml().at("kernels").items().at(0)->at("spill_store_bytes").text, "0");
}

TEST_F(Editing, BashCompletesCommandsFlagsAndNames) {
  write("completion", opjudge({"completion"}).out);
  const auto offers = [&](Strings words) {
    words.insert(
        words.begin(),
        {"/bin/bash", "-c",
         ". ./completion; COMP_WORDS=(opjudge \"$@\"); COMP_CWORD=$#; _opjudge; echo \"${COMPREPLY[@]}\"", "bash"});
    return execute(words).out;
  };
  EXPECT_EQ(offers({"pro"}), "profile probe\n");
  EXPECT_EQ(offers({"run", "--sa"}), "--sanitize\n");
  EXPECT_EQ(offers({"new", "me", "s"}), "sincos sort_pair\n");
}

}  // namespace
}  // namespace opjudge::testing
