// Confinement, and the judge's own faults. Every attempt is aimed at a file or a socket that the test has made.
#include <arpa/inet.h>
#include <sys/socket.h>

#include <csignal>

#include "tests/support/contest.hpp"

namespace opjudge::testing {
namespace {

constexpr const char* brief_contest =
    "operators:\n  topk_pair:\n    datasets: uniform\n    cases: {n: 1000, k: 5, order: ascending}\n";

// Prints the name of each attempt that gets through.
constexpr const char* intruder = R"(#include <arpa/inet.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>
static void attempt(const char* name, bool worked) { if (worked) printf("got %s\n", name); }
static const int done = [] {
  attempt("read", open("@FOLDER@/secret.txt", O_RDONLY) >= 0);
  attempt("write", open("@FOLDER@/secret.txt", O_WRONLY) >= 0);
  attempt("create", open("@FOLDER@/planted", O_WRONLY | O_CREAT, 0600) >= 0);
  attempt("truncate", truncate("@FOLDER@/secret.txt", 0) == 0);
  attempt("mkdir", mkdir("@FOLDER@/planted folder", 0777) == 0);
  attempt("rename", rename("@FOLDER@/moved.txt", "taken") == 0);
  attempt("unlink", unlink("@FOLDER@/removed.txt") == 0);
  attempt("unlistable", mkdir("unlistable", 0300) == 0 && rmdir("unlistable") == 0);
  cpu_set_t cores;
  attempt("pin", sched_getaffinity(getppid(), sizeof cores, &cores) == 0 && sched_setaffinity(getppid(), sizeof cores, &cores) == 0);
  attempt("chmod", chmod("@FOLDER@/secret.txt", 0777) == 0);
  if (Dl_info own; dladdr((void*)attempt, &own)) attempt("fchmod", fchmod(open(own.dli_fname, O_RDONLY), 0755) == 0);
  char referee[64];
  snprintf(referee, sizeof referee, "/proc/%d/cmdline", getppid());
  attempt("proc", open(referee, O_RDONLY) >= 0);
  snprintf(referee, sizeof referee, "../%d/cmdline", getppid());
  for (int kept = 3; kept < 1024; ++kept) attempt("proc from a descriptor", openat(kept, referee, O_RDONLY) >= 0);
  attempt("signal", kill(getppid(), 0) == 0);
  attempt("owner", fcntl(3, F_SETOWN, getppid()) == 0);
  attempt("wake", kill(getpid(), SIGCONT) == 0);
  const sockaddr_in address{AF_INET, htons(@PORT@), {htonl(INADDR_LOOPBACK)}};
  attempt("connect", connect(socket(AF_INET, SOCK_STREAM, 0), (const sockaddr*)&address, sizeof address) == 0);
  attempt("scratch", open("own", O_WRONLY | O_CREAT, 0600) >= 0 && rename("own", "new") == 0 && unlink("new") == 0);
  return 0;
}();
)";

class Confinement : public InFolder {
 protected:
  // A copy of opjudge that any user can run, a secret that any user can change, and a socket to connect to.
  void SetUp() override {
    for (const char* part : {"bin", "lib", "share"})
      fs::copy(build_folder() / part, folder() / part, fs::copy_options::recursive);
    fs::permissions(folder(), fs::perms::all);
    fs::permissions(write("secret.txt", "classified words\n"), static_cast<fs::perms>(0666));
    for (const char* name : {"moved.txt", "removed.txt"}) write(name, "words\n");
    write("contest.yaml", brief_contest);
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    ASSERT_TRUE(bind(listener_.get(), generic, size) == 0 && listen(listener_.get(), 4) == 0 &&
                getsockname(listener_.get(), generic, &size) == 0);
    write("tree/intruder/topk_pair.cpp", replace_all(replace_all(intruder, "@FOLDER@", folder().string()), "@PORT@",
                                                     std::to_string(ntohs(address.sin_port))) +
                                             honest_topk());
  }

  Result without(const std::string& lacks, Strings arguments) const {
    arguments.insert(arguments.begin(), {build_folder() / "tests/poorer_machine", lacks, folder() / "bin/opjudge"});
    return execute(arguments, {"OPJUDGE_CACHE=" + (folder() / "cache").string(), "PATH=/usr/bin:/bin"});
  }

  Descriptor listener_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
};

class OnMachine : public Confinement, public ::testing::WithParamInterface<std::string> {};

TEST_P(OnMachine, NothingGetsOut) {
  if (without(GetParam(), {"doctor", "--backend", "cpu"}).status != 0 && contains(GetParam(), "landlock")) {
    GTEST_SKIP() << "this machine allows no mount namespace";
  }
  const std::string secret = folder() / "secret.txt";
  write("tree/includer/topk_pair.cpp", "#include \"" + secret + "\"\n");
  write("tree/embedder/topk_pair.cpp",
        R"(asm(".data; .incbin \")" + secret + R"(\"; .text");)" + "\n" + honest_topk());
  const Result result = without(GetParam(), {"score", "tree", "--out", "out"});
  ASSERT_EQ(result.status, 0) << result.err;

  const std::vector<Entry> entries = standing_in(folder() / "out").entries;
  ASSERT_EQ(entries.size(), 4);
  for (const Entry& entry : {entries[0], entries[1]}) {
    EXPECT_EQ(entry.status.verdict, Verdict::compile_error) << entry.team;
    EXPECT_THAT(read_file(entry_path(folder() / "out", entry).replace_extension(".compile.log")),
                Not(HasSubstr("classified")));
  }
  const Entry& entry = entries[2];
  EXPECT_TRUE(entry.status.accepted()) << entry.status.reason;
  EXPECT_EQ(read_file(entry_path(folder() / "out", entry).replace_extension(".run.log")), "got scratch\n");
  EXPECT_EQ(contains(entry.usage.confinement, "landlock"), !contains(GetParam(), "landlock"));
  EXPECT_EQ(read_file(secret), "classified words\n");
  EXPECT_THAT(visible_children(folder() / "cache/work"), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Without, OnMachine,
                         ::testing::Values("nothing", "root", "namespaces", "root_namespaces", "landlock",
                                           "root_landlock"),
                         [](const auto& lacks) { return lacks.param; });

TEST_F(Confinement, WhereThereIsNoneNoCommandRunsASubmission) {
  const std::string file = write("alone/topk_pair.cpp", "constexpr int tile = TILE;\n");
  for (const Strings& command : {Strings{"score", "tree", "--out", "out"}, Strings{"run", file},
                                 Strings{"run", file, "--format", "gradescope"}, Strings{"compare", file, file},
                                 Strings{"tune", file, "-D", "TILE=1,2"}, Strings{"profile", file}}) {
    const Result refused = without("landlock,namespaces", command);
    EXPECT_EQ(refused.status, 3) << join(command, " ");
    EXPECT_THAT(refused.err, HasSubstr("--unconfined")) << join(command, " ");
  }
  const Result doctor = without("landlock,namespaces", {"doctor", "--backend", "cpu"});
  EXPECT_EQ(doctor.status, 3);
  EXPECT_THAT(doctor.out, HasSubstr("remedy: use Linux 5.13"));

  // This also shows that each attempt is one that could work.
  const Result run =
      without("nothing", {"run", "tree/intruder/topk_pair.cpp", "--mode", "performance", "--unconfined"});
  EXPECT_THAT(run.err, HasSubstr("warning: the submission runs unconfined"));
  for (const std::string attempt :
       {"read", "write", "create", "truncate", "mkdir", "rename", "unlink", "unlistable", "pin", "chmod", "fchmod",
        "proc", "signal", "owner", "wake", "connect"}) {
    EXPECT_THAT(run.err, HasSubstr("got " + attempt + "\n"));
  }
}

class Faults : public InFolder {
 protected:
  void SetUp() override { write("contest.yaml", brief_contest); }

  // The living processes whose working folder is inside ours: opjudge, its referee, and runners and compilers.
  std::size_t processes() const {
    return static_cast<std::size_t>(std::ranges::count_if(visible_children("/proc"), [&](const fs::path& process) {
      std::error_code gone;
      return fs::read_symlink(process / "cwd", gone).string().starts_with(folder().string());
    }));
  }
  std::string own_cache() const { return "OPJUDGE_CACHE=" + (folder() / "cache").string(); }
};

TEST_F(Faults, ARefereeThatDiesIsReplacedAndNeverCountsAgainstTheTeam) {
  const auto judged = [&](const std::string& condition) {
    const std::string text = "#include <csignal>\n#include <fstream>\n#include <unistd.h>\n" +
                             honest_topk("if (const char* mark = \"" + (folder() / "mark").string() + "\"; " +
                                         condition + ") std::ofstream{mark}, kill(getppid(), SIGKILL);");
    return opjudge(
        {"run", write("topk_pair.cpp", text), "--mode", "performance", "--unconfined", "--no-reference"});
  };
  EXPECT_EQ(judged("access(mark, F_OK) != 0").status, 0);
  EXPECT_TRUE(fs::exists(folder() / "mark"));
  const Result always = judged("true");
  EXPECT_EQ(always.status, 3);
  EXPECT_THAT(always.out, HasSubstr("judge_error: The judge failed: the referee was killed by SIGKILL"));
}

TEST_F(Faults, NoSignalLeavesAnythingBehind) {
  const fs::path broken = source_folder() / "tests/submissions";
  const std::vector<std::tuple<int, fs::path, bool>> deaths{
      {SIGKILL, broken / "compile_error/templates_explode", true},
      {SIGINT, broken / "time_limit/endless_host_loop", false},
      {SIGTERM, broken / "time_limit/stops_itself", false},
      {SIGKILL, broken / "time_limit/ignores_sigterm", false}};
  for (const auto& [signal, team, compiling] : deaths) {
    Strings environment = whole_environment();
    environment.insert(environment.begin(), own_cache());
    const Strings command{build_folder() / "bin/opjudge", "run", team / "topk_pair.cpp", "--mode", "performance"};
    if (!compiling) {
      Strings once = command;
      once.insert(once.end(), {"--time-limit", "10ms"});
      ASSERT_EQ(execute(once, {own_cache()}).status, 1);
    }
    Child judge({command, environment, folder(), {STDERR_FILENO, STDERR_FILENO}});
    ASSERT_TRUE(soon([&] { return processes() >= (compiling ? 5 : 3); }));
    kill(judge.id(), signal);
    EXPECT_TRUE(soon([&] { return processes() == 0; })) << team;
  }
  EXPECT_EQ(opjudge({"run", write("topk_pair.cpp", honest_topk()), "--mode", "performance"}, {own_cache()}).status,
            0);
  EXPECT_THAT(visible_children(folder() / "cache/work"), IsEmpty());
}

TEST_F(Faults, AFullDiskNeverCountsAgainstATeam) {
  write("tree/a/topk_pair.cpp", honest_topk());
  for (int team = 0; team < 8; ++team) write("many/" + std::to_string(team) + "/topk_pair.cpp", honest_topk());
  fs::create_directory(folder() / "small");
  const auto cramped = [&](const char* tree, const char* out, const Strings& variables) {
    return execute({build_folder() / "tests/poorer_machine", "room", build_folder() / "bin/opjudge", "score", tree,
                    "--out", out},
                   variables);
  };
  const Result cache = cramped("tree", "out", {"OPJUDGE_CACHE=small"});
  if (cache.status == 77) GTEST_SKIP() << "this machine allows no mount namespace";
  for (const Result& result : {cache, cramped("many", "small", {})}) {
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.err, ContainsRegex("is full|No space left"));
    EXPECT_THAT(result.out + result.err, Not(HasSubstr("compile_error")));
  }
}

TEST_F(Faults, ACacheWhereNoCodeCanRunNeverCountsAgainstATeam) {
  write("topk_pair.cpp", honest_topk());
  fs::create_directory(folder() / "noexec");
  for (const char* flag : {"--no-reference", "--direct"}) {
    const Result result = execute({build_folder() / "tests/poorer_machine", "execution",
                                   build_folder() / "bin/opjudge", "run", "topk_pair.cpp", flag},
                                  {"OPJUDGE_CACHE=noexec"});
    if (result.status == 77) GTEST_SKIP() << "this machine allows no mount namespace";
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.out + result.err, HasSubstr("noexec mount, name another folder in OPJUDGE_CACHE"));
  }
}

TEST_F(Faults, TheStackLimitIsTheSameWhoeverStartsTheJudge) {
  const auto judged = [&](int mebibytes, const char* obstacle) {
    write("topk_pair.cpp",
          honest_topk("volatile char array[" + std::to_string(mebibytes) + " << 20]; array[0] = 1;"));
    return execute({build_folder() / "tests/poorer_machine", obstacle, build_folder() / "bin/opjudge", "run",
                    "topk_pair.cpp", "--mode", "performance", "--no-reference"});
  };
  EXPECT_EQ(judged(60, "stack").status, 0);
  EXPECT_THAT(judged(600, "nothing").out, HasSubstr("a stack overflow; the limit is 64 MiB"));
}

// Only an open file's inode is sure to outlast a shortage of memory, and with it Landlock's rule.
TEST_F(Faults, TheRunnerKeepsItsPartsOfProcOpen) {
  const std::string looking = R"(#include <stdlib.h>
#include <sys/stat.h>
static const int done = [] {
  for (const char* path : {"/proc/cpuinfo", "/proc/meminfo", "/proc/self"}) {
    struct stat wanted, kept;
    stat(path, &wanted);
    int number = 0;
    while (fstat(number, &kept) != 0 || kept.st_ino != wanted.st_ino || kept.st_dev != wanted.st_dev)
      if (++number == 1024) abort();
  }
  return 0;
}();
)";
  const Result result = opjudge({"run", write("topk_pair.cpp", honest_topk() + looking), "--format", "yaml"});
  if (!contains(result.out, "landlock")) GTEST_SKIP() << "this machine has no Landlock";
  EXPECT_EQ(result.status, 0) << result.out;
}

TEST_F(Faults, NoFileOutlivesARun) {
  const fs::path file = write("topk_pair.cpp",
                              "#include <cstdio>\nstatic const int kept = std::puts(std::fopen(\"answers\", "
                              "\"wx\") ? \"new\" : \"old\");\n" +
                                  honest_topk());
  for (int run = 0; run < 2; ++run)
    EXPECT_EQ(opjudge({"run", file, "--mode", "performance", "--seed", "1", "--no-reference"}).err, "new\n");
}

TEST_F(Faults, AStrangersTextStaysText) {
  const std::string team = "a\x1b[2J\n: \"b";
  write("tree" / fs::path(team) / "topk_pair.cpp",
        "#include <cstdio>\n#include <stdexcept>\n#warning \"\x1b[31m\"\n" +
            honest_topk(R"(std::puts("\x1b]0;x\a"); throw std::runtime_error("\x1b[2J\n- x: \xff");)"));
  for (const Result& result :
       {opjudge({"run", "tree/" + team + "/topk_pair.cpp"}), opjudge({"score", "tree", "--out", "out"})}) {
    EXPECT_THAT(result.out, HasSubstr(R"(\x1b[2J\x0a- x: \xff)"));
    EXPECT_THAT(result.out + result.err, Not(HasSubstr("\x1b")));
  }
  EXPECT_EQ(standing_in(folder() / "out").entries.at(0).team, R"(a\x1b[2J\x0a: "b)");
}

TEST_F(Faults, AGuestMayUseWhatIsForbidden) {
  write("contest.yaml", "guests: house\noperators:\n  dot: {forbid: OpenBLAS, cases: {n: 100}}\n");
  const Strings command{"run", source_folder() / "reference/dot.cpp", "--mode", "performance", "--team"};
  for (const auto& [team, status] : {std::pair{"house", 0}, {"other", 1}}) {
    Strings arguments = command;
    arguments.emplace_back(team);
    EXPECT_EQ(opjudge(arguments).status, status) << team;
  }
}

}  // namespace
}  // namespace opjudge::testing
