// opjudge away from its checkout: installed, packaged, and cloned.
#include <fcntl.h>

#include "tests/support/contest.hpp"

namespace opjudge::testing {
namespace {

class Installed : public InFolder {
 protected:
  Result tool(Strings arguments, const Strings& variables = {}) const {
    arguments[0] = find_program(arguments[0]);
    Result result = execute(arguments, variables);
    EXPECT_EQ(result.status, 0) << join(arguments, " ") << "\n" << result.out << result.err;
    return result;
  }

  // As an ordinary user, with nothing in the environment but a home.
  void expect_a_contest_runs(const fs::path& program) const {
    fs::permissions(folder(), fs::perms::all);
    const auto as_user = [&](Strings arguments) {
      arguments.insert(arguments.begin(),
                       {"env", "-i", "PATH=/usr/bin:/bin", "HOME=" + (folder() / "home").string(),
                        build_folder() / "tests/poorer_machine", "root", program});
      return tool(arguments);
    };
    as_user({"init", "my cup"});
    const Result scored = as_user({"score", "my cup/submissions", "--contest", "my cup/contest.yaml", "--out",
                                   "results", "--suite", "smoke", "--backend", "cpu"});
    EXPECT_THAT(scored.err, HasSubstr("1 accepted"));
    EXPECT_THAT(read_file(folder() / "results/leaderboard.md"), ::testing::StartsWith("# my cup"));
    EXPECT_THAT(visible_children(folder() / "home/.cache/opjudge/objects"), Not(IsEmpty()));
    as_user({"cache", "clean"});
    EXPECT_THAT(visible_children(folder() / "home/.cache/opjudge/objects"), IsEmpty());
  }

  void expect_it_serves_and_judges_python(const fs::path& program) const {
    const Result team = execute({program, "team", "add", "served", "a"});
    if (contains(team.err, "built without")) return;
    tool({program, "new", "a", "dot", "--language", "python", "--backend", "cpu"});
    const Descriptor log(open((folder() / "log").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    const Child service({{program, "serve", "served", "--listen", "127.0.0.1:0", "--suite", "smoke", "--backend",
                          "cpu", "--python", test_python()},
                         {"PATH=/usr/bin:/bin", "HOME=" + (folder() / "own home").string()},
                         folder(),
                         {log.get(), log.get()}});
    ASSERT_TRUE(soon([&] { return contains(read_file(folder() / "log"), "http://"); }));
    const std::string text = read_file(folder() / "log");
    const Result sent = execute({program, "submit", "submissions/a/dot.py", "--token", team.out, "--server",
                                 split(text.substr(text.find("http://")), '\n')[0]});
    EXPECT_THAT(sent.out,
                HasSubstr(execute({find_program(test_python()), "-c", "import torch"}).status == 0 ? "accepted"
                                                                                                   : "skipped"));
  }
};

TEST_F(Installed, AChangedCheckMakesJudgingsDueAndANewBuildDoesNot) {
  tool({"cmake", "--install", build_folder(), "--prefix", folder() / "prefix"});
  write("contest.yaml", "backends: cpu\noperators: {reduce_sum: {datasets: uniform, cases: {n: 9}}}");
  write("tree/a/reduce_sum.cpp", honest_sum());
  const Strings variables{small_cache};
  Strings score{folder() / "prefix/bin/opjudge", "score", "tree", "--out", "out"};
  ASSERT_EQ(execute(score, variables).status, 0);
  score.emplace_back("--dry-run");
  const auto plan_after_adding_to = [&](const std::string& name) {
    const fs::path file = folder() / "prefix" / name;
    const std::string before = read_file(file);
    write(file, before + "\n");
    const Result plan = execute(score, variables);
    write(file, before);
    return plan.out + plan.err;
  };
  for (const std::string built : {"reduce_sum.plugin.so", "libopjudge_cpu.so"})
    EXPECT_THAT(plan_after_adding_to("lib/opjudge/cpu/" + built), HasSubstr("0 to judge"));
  for (const std::string source :
       {"operators/reduce_sum/plugin.cpp", "checks/common/workspace.cpp", "checks/datasets/sums.cpp",
        "checks/backends/cpu/sort.cpp", "reference/oracles/arithmetic.hpp", "include/opjudge/tolerance.hpp"})
    EXPECT_THAT(plan_after_adding_to("share/opjudge/" + source), HasSubstr("2 to judge")) << source;
}

TEST_F(Installed, APrefixCanBeMovedAndServesAuthorsOfOperators) {
  tool({"cmake", "--install", build_folder(), "--prefix", folder() / "first"});
  const fs::path prefix = folder() / "moved prefix";
  fs::rename(folder() / "first", prefix);
  expect_a_contest_runs(prefix / "bin/opjudge");
  EXPECT_THAT(tool({"ldd", prefix / "lib/opjudge/cpu/referee"}).out, Not(HasSubstr(build_folder().string())));
  EXPECT_THAT(read_file(prefix / "share/man/man1/opjudge.1"), HasSubstr(".B score TREE"));
  EXPECT_THAT(read_file(prefix / "share/bash-completion/completions/opjudge"), HasSubstr("complete "));

  tool({prefix / "bin/opjudge", "new-operator", "square", "own"});
  write("own/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.22)\nproject(own CXX)\nfind_package(opjudge "
        "REQUIRED)\nenable_testing()\nopjudge_operator(square)\n");
  tool({"cmake", "-S", "own", "-B", "own/build", "-GNinja", "-DCMAKE_PREFIX_PATH=" + prefix.string()});
  tool({"cmake", "--build", "own/build"});
  tool({"ctest", "--test-dir", "own/build", "--no-tests=error", "--output-on-failure"});
}

TEST_F(Installed, TheHouseTopkCanBeIncluded) {
  if (!fs::exists(build_folder() / "lib/opjudge/cuda") || find_program("nvcc").empty())
    GTEST_SKIP() << "nvcc is not installed";
  tool({"cmake", "--install", build_folder(), "--prefix", folder() / "prefix"});
  tool({"nvcc", "-std=c++17", "-arch=sm_80", "-Iprefix/include", "-include", "opjudge/house/topk/topk.cuh",
        source_folder() / "docs/examples/house_topk.cu", "-o", "example"});
  if (obstacle_to("cuda").empty()) EXPECT_EQ(execute({folder() / "example"}).out, "2 1, 0 2\n");
}

TEST_F(Installed, AMissingMappingHeaderIsNotTheFaultOfAFile) {
  if (find_program("hipcc").empty()) GTEST_SKIP() << "hipcc is not installed";
  tool({"cmake", "--install", build_folder(), "--prefix", folder() / "prefix"});
  fs::remove(folder() / "prefix/share/opjudge/compat/cuda_on_hip/cuda_names.h");
  const Result result =
      execute({folder() / "prefix/bin/opjudge", "run", "prefix/share/opjudge/operators/dot/starters/dot.maca",
               "--compile-only", "--arch", "gfx90a"});
  EXPECT_EQ(result.status, 3) << result.out;
  EXPECT_THAT(result.err, HasSubstr("a .maca file needs the mapping headers of the hip back end"));
}

// dpkg installs it under a root of the test's own, and apt says whether this system could meet its needs.
TEST_F(Installed, ThePackageNeedsNoGpuLibrary) {
  if (find_program("dpkg-shlibdeps").empty()) GTEST_SKIP() << "dpkg-dev is not installed";
  tool({"cpack", "--config", build_folder() / "CPackConfig.cmake", "-B", "made"});
  const fs::path package = visible_children(folder() / "made").back();
  const std::string depends = tool({"dpkg-deb", "--field", package, "Depends"}).out;
  EXPECT_THAT(depends, ::testing::AllOf(HasSubstr("libyaml-cpp"), HasSubstr("libseccomp2"), HasSubstr("g++"),
                                        Not(ContainsRegex("cuda|cublas|hip|roc"))));
  tool({"apt-get", "install", "--simulate", "--no-install-recommends", package});
  write("root/var/lib/dpkg/status", "");
  fs::create_directories(folder() / "root/var/lib/dpkg/updates");
  tool({"dpkg", "--root=" + (folder() / "root").string(), "--log=/dev/null", "--force-depends,not-root,bad-path",
        "--install", package});
  expect_a_contest_runs(folder() / "root/usr/bin/opjudge");
  expect_it_serves_and_judges_python(folder() / "root/usr/bin/opjudge");
}

// With ccache, which is told to overlook the folders' names, this compiles next to nothing.
TEST_F(Installed, AFreshCloneBuildsAndOutlivesItsCheckout) {
  if (find_program("git").empty() || !fs::exists(source_folder() / ".git/HEAD"))
    GTEST_SKIP() << "this is no git checkout";
  tool({"git", "-c", "safe.directory=*", "clone", "-q", "file://" + source_folder().string(), "clone"});
  tool({"cmake", "-S", "clone", "--preset", "default", "-DOPJUDGE_CUDA=OFF", "-DOPJUDGE_HIP=OFF",
        "-DOPJUDGE_WERROR=ON"});
  tool({"cmake", "--build", "clone/build"});
  tool({"cmake", "--install", "clone/build", "--prefix", folder() / "prefix"});
  fs::remove_all(folder() / "clone");
  expect_a_contest_runs(folder() / "prefix/bin/opjudge");
  expect_it_serves_and_judges_python(folder() / "prefix/bin/opjudge");
}

using Cache = InFolder;

TEST_F(Cache, AnObjectThatIsCompiledTwiceStaysTheSameFile) {
  const fs::path file = write("reduce_sum.cpp", honest_sum());
  const auto compile = [&] {
    ASSERT_EQ(opjudge({"run", file, "--compile-only"}, {"OPJUDGE_CACHE=cache"}).status, 0);
  };
  compile();
  fs::path object;
  for (const fs::path& kept : visible_children(folder() / "cache/objects")) {
    if (kept.extension() == ".so") fs::create_hard_link(object = kept, folder() / "first.so");
    if (kept.extension() == ".manifest") fs::remove(kept);
  }
  compile();
  EXPECT_TRUE(fs::equivalent(object, folder() / "first.so"));
}

TEST_F(Cache, KeepsToItsLimitAndSparesWhatIsInUse) {
  const std::string own = "OPJUDGE_CACHE=" + (folder() / "cache").string();
  const auto bytes = [&] {
    return std::stol(opjudge({"cache", "--format", "yaml"}, {own}).yaml().at("bytes").text);
  };
  const auto compile = [&](int number, const std::string& limit) {
    ASSERT_EQ(opjudge({"run", write("reduce_sum.cpp", honest_sum("init += 0 * " + std::to_string(number) + ";")),
                       "--compile-only"},
                      {own, "OPJUDGE_CACHE_LIMIT=" + limit})
                  .status,
              0);
  };
  compile(0, "1G");
  const long one = bytes();
  for (int number = 1; number < 4; ++number) compile(number, std::to_string(2 * one + 100));
  EXPECT_THAT(bytes(), ::testing::AllOf(::testing::Gt(one), ::testing::Le(2 * one + 100)));

  const std::unique_ptr<Child> watcher =
      start_opjudge({"run", "reduce_sum.cpp", "--compile-only", "--watch"}, {own});
  ASSERT_TRUE(soon([&] { return contains(read_file(folder() / "log"), "waiting"); }));
  EXPECT_EQ(opjudge({"cache", "clean"}, {own}).status, 3);
  watcher->kill();
  EXPECT_EQ(opjudge({"cache", "clean"}, {own}).status, 0);
  EXPECT_EQ(bytes(), 0);
}

}  // namespace
}  // namespace opjudge::testing
