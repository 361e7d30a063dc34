// What a newcomer meets: a build on a poorer machine, the commands that messages suggest, and long waits.
#include <regex>

#include "tests/support/contest.hpp"

namespace opjudge::testing {
namespace {

class FirstDay : public InFolder {
 protected:
  // Pastes what a command suggests into a shell, and returns the exit statuses. What would never end is left out.
  std::vector<int> paste_suggestions(const Strings& arguments) const {
    const Result result = opjudge(arguments);
    const std::string text = "\n" + replace_all(result.out + result.err, " --watch", "");
    const std::regex suggestion("`(opjudge [^`]*)`|(?:\n  |case: )((opjudge|cd) [^\n]*)");
    std::string script = "PATH=$0:$PATH\n";
    for (auto found = std::sregex_iterator(text.begin(), text.end(), suggestion); found != std::sregex_iterator();
         ++found) {
      if (!contains(found->str(), "opjudge serve"))
        script += "{ " + found->str(1) + found->str(2) + "; } >&2; echo $?\n";
    }
    const Result pasted = execute({find_program("bash"), "-c", script, build_folder() / "bin"});
    std::cout << text << pasted.err;
    std::vector<int> statuses;
    for (const std::string& line : split(std::string(trim(pasted.out)), '\n')) statuses.push_back(std::stoi(line));
    return statuses;
  }
};

TEST_F(FirstDay, SuggestedCommandsRunWhenPasted) {
  write("it's mine.yaml", "extends: smoke\noperator_dirs: my operators\noperators: [square]");
  EXPECT_THAT(paste_suggestions({"new-operator", "square", "my operators"}), ElementsAre(0));
  EXPECT_THAT(paste_suggestions({"new", "a team", "square", "--backend", "cpu", "--contest", "it's mine.yaml"}),
              ElementsAre(0));
  EXPECT_THAT(paste_suggestions({"new", "b", "square", "--backend", "cuda", "--operators", "my operators"}),
              ElementsAre(0));
  write("contest.yaml", "extends: smoke\nbackends: [cpu]\noperators: [reduce_sum]");
  EXPECT_THAT(paste_suggestions({"new-operator", "cube", "my operators"}), ElementsAre(0));
  EXPECT_THAT(paste_suggestions({"run", write("a tree/b/reduce_sum.cpp", wrong_sum)}), ElementsAre(1));
  EXPECT_THAT(paste_suggestions({"run", "a tree"}), ElementsAre(0));
}

TEST_F(FirstDay, WhatInitSuggestsRunsWhenPasted) {
  if (contains(opjudge({"team", "list", "none"}).err, "built without")) GTEST_SKIP() << "the service is not built";
  EXPECT_THAT(paste_suggestions({"init", "my cup"}), ElementsAre(0, 0, 0));
  EXPECT_THAT(paste_suggestions({"team", "list", "no teams"}), ElementsAre(0));
}

TEST_F(FirstDay, ALongStepIsNamedInAPipeToo) {
  const fs::path file =
      write("reduce_sum.cpp", "#include <unistd.h>\n" + honest_sum("static const auto once = sleep(6);"));
  const Result result = opjudge({"run", file, "--suite", "smoke", "--no-reference", "--format", "yaml"});
  EXPECT_THAT(result.steps, Not(IsEmpty()));
  EXPECT_EQ(result.yaml().at("verdict").text, "accepted");
}

TEST_F(FirstDay, ListShowsTheContestsTolerance) {
  write("contest.yaml", "operators: {sincos: {tolerance: {ulp: 77}}}");
  EXPECT_THAT(opjudge({"list", "sincos"}).out, ContainsRegex("ulp.*77"));
}

TEST_F(FirstDay, ProfileSaysWhichLoopsAreVectorized) {
  const fs::path file = write("elementwise.cpp", R"(template <class T> struct ElementwiseAlgorithm {
  void add(const T* a, const T* b, T* out, int n) {
    for (int i = 0; i < n; ++i) out[i] = a[i] + b[i];
    for (volatile int i = 0; i < n % 7; i = i + 1) {}
  } };)");
  const Result result = opjudge({"profile", file, "--suite", "smoke", "--variant", "add", "--counters"});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out,
              ::testing::AllOf(ContainsRegex("elementwise.cpp:3 +yes"), ContainsRegex("elementwise.cpp:4 +no")));
  EXPECT_TRUE(fs::exists(folder() / "counters") || contains(result.err, "perf_event")) << result.err;
}

TEST_F(FirstDay, TheBuildGoesOnWithoutAnUnfitNvcc) {
  if (!fs::exists("/usr/include/thrust")) GTEST_SKIP() << "Thrust is not installed";
  for (const auto& [release, cause] : {std::pair{"11.5", "version 11.5"}, {"12.0", "unsupported GNU version"}}) {
    const fs::path nvcc =
        write("nvcc", std::string("#!/bin/sh\n[ \"$1\" = --version ] && echo release ") + release +
                          " && exit\necho 'error: unsupported GNU version' >&2; exit 1\n");
    fs::permissions(nvcc, fs::perms::owner_all);
    const Result result = execute({find_program("cmake"), "-S", source_folder(), "-B", "build", "-GNinja",
                                   "-DOPJUDGE_HIP=OFF", "-DOPJUDGE_MACA=OFF"},
                                  {"CUDACXX=" + nvcc.string()});
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(std::regex_replace(result.err, std::regex("\\s+"), " "), HasSubstr(cause));
    EXPECT_THAT(result.out, HasSubstr("Back ends: cpu\n"));
  }
}

}  // namespace
}  // namespace opjudge::testing
