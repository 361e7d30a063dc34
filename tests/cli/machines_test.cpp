// Python entries on the machines where training runs take place, and what they may use there.
#include "tests/support/problems.hpp"

namespace opjudge::testing {
namespace {

// A right sum, after those statements at the top level.
std::string sum_after(const std::string& statements) {
  return statements + "\ndef reduce(x, out, init):\n    out[0] = x.double().sum() + init\n";
}

// What Triton and ninja do, and what Python's own library needs.
constexpr const char* busy_import = R"py(
import asyncio, concurrent.futures, ctypes, fcntl, multiprocessing, os, sqlite3, subprocess, torch
os.makedirs("cache/unfinished", exist_ok=True)
open("cache/unfinished/one.c", "w").write("int one(void) { return 1; }")
os.replace("cache/unfinished/one.c", "cache/one.c")
subprocess.run(["gcc", "-shared", "-fPIC", "cache/one.c", "-o", "one.so"], check=True)
os.symlink("one.so", "link.so")
assert ctypes.CDLL("./link.so").one() == 1
assert asyncio.run(asyncio.to_thread(abs, -2)) == 2
with concurrent.futures.ProcessPoolExecutor(2) as pool:
    assert list(pool.map(abs, [-3, torch.tensor(-4)])) == [3, 4]
with sqlite3.connect("tuning.db") as database:
    database.execute("create table if not exists best (block)")
fcntl.lockf(open("lock", "w"), fcntl.LOCK_EX)
)py";

class Machines : public Problems {
 protected:
  Result without(const std::string& lacks, Strings arguments) const {
    arguments.insert(arguments.begin(),
                     {build_folder() / "tests/poorer_machine", lacks, build_folder() / "bin/opjudge"});
    return execute(arguments, {"OPJUDGE_CACHE=" + (folder() / "cache").string()});
  }
  Strings run_of(const std::string& statements) const {
    return {"run",           write("reduce_sum.py", sum_after(statements)), "--backend", "cpu", "--case", "n=5",
            "--no-reference"};
  }
};

TEST_F(Machines, AnEntryCompilesAndUsesPythonsLibraryAndIsStillConfined) {
  const std::string secret = write("elsewhere/secret.txt", "words");
  const std::string attempts = "secret = '" + secret + R"py('
os.symlink(secret, "stolen")
for attempt in (open, os.unlink, lambda path: os.rename(path, "moved"), lambda path: open("stolen")):
    try: attempt(secret)
    except OSError: continue
    raise AssertionError(attempt)
)py";
  for (const char* lacks : {"nothing", "listener"}) {
    const Result result = without(lacks, run_of(busy_import + attempts + "# " + lacks));
    EXPECT_EQ(result.status, 0) << lacks << result.out << result.err;
  }
  EXPECT_EQ(read_file(secret), "words");
}

TEST_F(Machines, WithNoConfinementRunCompilesWhenToldToAndReplayRefuses) {
  Strings run = run_of(busy_import);
  run.insert(run.end(), {"--format", "yaml", "--unconfined"});
  const Result result = without("landlock,namespaces", run);
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  const Result replayed = without("landlock,namespaces", {"replay", write("entry.yaml", result.out)});
  EXPECT_EQ(replayed.status, 3);
  EXPECT_THAT(replayed.err, HasSubstr("--unconfined"));
}

TEST_F(Machines, WhereACompilerDoesNotWorkTheEntryGetsNoVerdict) {
  Strings run = run_of("import os, subprocess\nsubprocess.run([os.environ['CXX'], '--version'], check=True)");
  run.insert(run.end(), {"--environment", "CXX"});
  const Result broken = opjudge(run, {"CXX=/no/such/g++"});
  EXPECT_THAT(broken.out,
              ContainsRegex("skipped: On this machine g\\+\\+ does not work in a runner: .*/no/such/g"));
  run.resize(run.size() - 2);
  EXPECT_THAT(opjudge(run, {"CXX=g++"}).out, HasSubstr("compile_error: reduce_sum.py:2: KeyError: 'CXX'"));
}

TEST_F(Machines, AProblemThatFailsOnlyInARunnerIsNotTheEntrysFault) {
  write("reads.py", "open('" + write("table.txt", "").string() + "')\n" + problem_returning("x * 2"));
  expect("reads.py", "class ModelNew(Model): pass",
         "skipped: The problem's own code fails in a runner: .*table.txt");
  write("plain.py", problem_returning("x * 2"));
  expect("plain.py", model_new("return Model.forward(self, None)"), "runtime_error: .*TypeError");
  judge_all();
}

TEST_F(Machines, HeadersElsewhereCanBeMadeReadable) {
  const fs::path headers = write("opt/kit/kit.h", "#define KIT_ZERO 0\n").parent_path();
  const fs::path file = write("team/reduce_sum.cpp", "#include <kit.h>\n" + honest_sum("init += KIT_ZERO;"));
  const auto status_with = [&](const std::string& keys) {
    write("contest.yaml", "operators:\n  reduce_sum: {cases: {n: 5}, " + keys + "}\n");
    return opjudge({"run", file, "--mode", "performance", "--no-reference"},
                   {"CPLUS_INCLUDE_PATH=" + headers.string()})
        .status;
  };
  EXPECT_EQ(status_with("readable: opt/kit, environment: [CPLUS_INCLUDE_PATH]"), 0);
  EXPECT_EQ(status_with("environment: [CPLUS_INCLUDE_PATH]"), 1);
  EXPECT_THAT(to(batch(R"({"id": "a", "file": "team/reduce_sum.cpp", "readable": ["/"]})"), "a").value("error", ""),
              HasSubstr("readable"));
  EXPECT_EQ(status_with("environment: [A=1]"), 2);
}

TEST_F(Machines, TheBaselineCanBeCompiled) {
  write("slow.py",
        "import time, torch\nclass Model(torch.nn.Module):\n    def forward(self, x):\n"
        "        if not torch.compiler.is_compiling(): time.sleep(0.05)\n        return x.clone()\n"
        "def get_init_inputs(): return []\ndef get_inputs(): return [torch.rand(100)]\n");
  const std::string entry = model_new("import time; time.sleep(0.005); return x.clone()");
  expect("slow.py", entry, "accepted");
  expect("slow.py", entry, "accepted", {{"baseline", "compile"}});
  const Replies replies = judge_all({"--backend", "cpu"});
  EXPECT_GT(to(replies, "0").at("speedup"), 1);
  EXPECT_LT(to(replies, "1").at("speedup").get<double>(), 1) << to(replies, "1");
}

}  // namespace
}  // namespace opjudge::testing
