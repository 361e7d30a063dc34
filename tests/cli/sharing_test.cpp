// Entries that are judged side by side: what one does must not reach the others.

#include <deque>
#include <thread>

#include "harness/sandbox/process/device_lock.hpp"
#include "tests/support/python_batch.hpp"

namespace opjudge::testing {
namespace {

class Sharing : public WithPythonBatch {};

TEST_F(Sharing, ABatchEndsWhenNobodyIsLeftToReadItsReplies) {
  EXPECT_THAT(talk(R"(
send(source="while True: pass", limits={"compile_time": "1h"})
print(ask(source=RIGHT)["verdict"])
batch.stdout.close()
print(batch.wait())
)"),
              ::testing::ElementsAre("accepted", "3"));
}

TEST_F(Sharing, OthersAreAnsweredWhileSomeHangInCompiling) {
  EXPECT_THAT(talk(R"(
for number in range(4):  # on one core, that is more than there are spare threads
    send(id="import", source=f"while True: {number}")
    send(id="call", source=f"import subprocess\ndef reduce(x, out, init): subprocess.run(['sleep', '99{number}'])\n")
for number in range(3): send(id="right", source=RIGHT + f"# {number}")
for number in range(3): print(*map(reply().get, ("id", "verdict")))
)"),
              ElementsAre("right accepted", "right accepted", "right accepted"));
}

TEST_F(Sharing, OthersAreAnsweredWhileOneHangsInATimedCall) {
  EXPECT_THAT(talk(R"(
import time
HANGS = """import itertools
calls = itertools.count()
def reduce(x, out, init):
    out[0] = x.double().sum() + init
    if next(calls) == 3:
        open("hanging", "w")
        while True: pass
"""
send(id="hangs", source=HANGS, mode="performance", limits={"call_time": "2min"})
while not list(pathlib.Path(os.environ["OPJUDGE_CACHE"]).glob("work/**/hanging")): time.sleep(0.1)
print(*map(ask(id="right", source=RIGHT).get, ("id", "verdict")))
)"),
              ElementsAre("right accepted"));
}

TEST_F(Sharing, ARequestHasLimitsOfItsOwnAndRunningOutOfTimeIsNotRemembered) {
  const std::string lines =
      request("import", "while True: pass", {{"limits", {{"compile_time", "1s"}}}}) +
      request("call", "def reduce(x, out, init):\n  while True: pass", {{"limits", {{"call_time", "0.2s"}}}}) +
      request("misspelt", right_in_python, {{"limits", {{"call_tim", "1s"}}}}) +
      request("forbidden", right_in_python, {{"forbid", "torch"}});
  for (int run = 0; run < 2; ++run) {
    const Replies replies = batch(lines, {"--no-reference"});
    EXPECT_THAT(to(replies, "import").value("reason", ""), HasSubstr("compiling within the limit of 1 s"));
    EXPECT_EQ(to(replies, "call").at("verdict"), "time_limit");
    EXPECT_THAT(to(replies, "misspelt").value("error", ""), HasSubstr("did you mean 'call_time'"));
    EXPECT_EQ(to(replies, "forbidden").at("verdict"), "rule_violation");
    for (const char* id : {"import", "call"}) EXPECT_EQ(to(replies, id).at("cached"), false) << id;
  }
}

TEST_F(Sharing, AMeasurementGetsItsTurnWhileASlowProblemIsPlanned) {
  write("slow/operator.yaml",
        "summary: Doubles\nvariants: [f32]\nparameters: {n: size}\ncases: {n: [1, 2, 3, 4, 5, 6, 7, 8, 9]}\n");
  const fs::path planned = write("planned", "");
  write("slow/reference.py", "import time, torch\nPLANNED = " + Document(planned.string()).dump() + R"(
def make_inputs(case, generator):
    with open(PLANNED, "a") as file: file.write(str(case.n))
    time.sleep(0.5)
    return {"x": torch.rand(case.n, generator=generator)}
def reference(x): return {"out": 2 * x}
)");
  fs::remove(folder() / "contest.yaml");
  const Document zeros{{"problem", "slow"}, {"name", "slow.py"}, {"source", "def slow(x, out): out.zero_()"}};
  const std::jthread judging(
      [&] { batch(zeros.dump(), {"--backend", "cpu", "--suite", "contest", "--no-reference"}); });
  ASSERT_TRUE(soon([&] { return fs::file_size(planned) > 0; }));
  const DeviceLock measuring = DeviceLock::of_cores(DeviceLock::Use::exclusive);
  EXPECT_THAT(read_file(planned), ::testing::Not(HasSubstr("9")));
}

TEST_F(Sharing, AnImportThatYieldsDoesSoWithItsAutogroup) {
  if (!fs::exists("/proc/self/autogroup")) GTEST_SKIP() << "this Linux has no autogroups";
  const fs::path packages = build_folder() / "share/opjudge/python";
  const Result result = execute({find_program(test_python()), "-B", "-c", R"(
import os
from opjudge_runner.runner import yield_to_measurements
if os.fork() == 0:
    os.setsid()
    yield_to_measurements()
    print(os.nice(0), open("/proc/self/autogroup").read().split()[-1])
else:
    os.wait()
)"},
                                {"PYTHONPATH=" + packages.string()});
  EXPECT_EQ(result.out, "19 19\n") << result.err;
}

TEST_F(Sharing, ANameThatMakesAFileFailIsNotHeldAgainstOtherNames) {
  EXPECT_THAT(talk(R"(
source = "import colorsys\ncolorsys.rgb_to_hls\nprint('see data.py')\n" + RIGHT
for name in ("colorsys.py", "a.py", "b.py"):
    answer = ask(source=source, name=name)
    print(answer["verdict"], answer["cached"], "data.py" in answer["log"]))"),
              ElementsAre("compile_error False False", "accepted False True", "accepted True True"));
}

TEST_F(Sharing, TheCacheKeepsToItsLimitWhileABatchRunsAndAKilledForkServerCostsNothing) {
  EXPECT_THAT(talk(R"(
def size(): return sum(file.stat().st_size for file in pathlib.Path("cache/python").rglob("*") if file.is_file())
ballast = "open('ballast', 'wb').write(bytes(400_000))\n"
verdicts = {ask(source=ballast + RIGHT + f"# {number}")["verdict"] for number in range(6)}
print(verdicts, size() < 1_500_000)
children = [child for file in pathlib.Path(f"/proc/{batch.pid}/task").glob("*/children") for child in file.read_text().split()]
servers = [child for child in children if "opjudge_runner" in pathlib.Path(f"/proc/{child}/cmdline").read_text()]
send(source="import time; time.sleep(0.3)\n" + RIGHT)
for server in servers: os.kill(int(server), 9)
print(reply()["verdict"], bool(servers))
)",
                   {"OPJUDGE_CACHE_LIMIT=1M"}),
              ElementsAre("{'accepted'} True", "accepted True"));
}

TEST(DeviceLocks, AMeasurementWaitsForSharedWorkAndHasStoppableWorkGiveWay) {
  using Use = DeviceLock::Use;
  const std::string device = "cores-60000-60001";
  DeviceLock working(device, Use::shared);
  DeviceLock compiling("cores-60001", Use::stoppable);
  const DeviceLock elsewhere("cores-60002", Use::stoppable);
  std::atomic<bool> has_measured = false;
  const std::jthread measurement([&] {
    const DeviceLock measuring(device, Use::exclusive);
    has_measured = true;
  });
  EXPECT_TRUE(soon([&] { return working.is_wanted(); }));
  EXPECT_FALSE(compiling.is_wanted()) << "it goes on while the measurement could not begin anyway";
  working.set(Use::none);
  EXPECT_TRUE(soon([&] { return compiling.is_wanted(); }));
  EXPECT_FALSE(has_measured || elsewhere.is_wanted());
  compiling.give_way();
  EXPECT_TRUE(has_measured);
}

TEST(DeviceLocks, AllMeasurementsThatWaitGoBeforeNewWork) {
  using Use = DeviceLock::Use;
  const std::string device = "cores-60004";
  DeviceLock long_work(device, Use::shared);
  std::atomic<int> waiting = 0;
  std::atomic<int> measured = 0;
  const auto note_waiting = [&](bool is_waiting) { waiting += is_waiting ? 1 : -1; };
  std::deque<DeviceLock> measurers;
  for (int number = 0; number < 5; ++number) measurers.emplace_back(device, Use::shared, note_waiting);
  std::vector<std::jthread> threads;
  const auto start_measuring = [&](DeviceLock& lock) {
    threads.emplace_back([&] {
      lock.set(Use::exclusive);
      ++measured;
      lock.set(Use::none);
    });
  };
  start_measuring(measurers[0]);
  EXPECT_TRUE(soon([&] { return waiting == 1; }));
  threads.emplace_back([&] {
    const DeviceLock new_work(device, Use::shared, note_waiting);
    EXPECT_EQ(measured, 5);
  });
  EXPECT_TRUE(soon([&] { return waiting == 2; }));
  for (std::size_t number = 1; number < 5; ++number) start_measuring(measurers[number]);
  EXPECT_TRUE(soon([&] { return waiting == 6; }));
  long_work.set(Use::none);
}

TEST(DeviceLocks, ShortCallsGetThroughARunOfMeasurements) {
  using Use = DeviceLock::Use;
  const std::string device = "cores-60003";
  std::atomic<int> measurements = 0;
  const auto measure = [&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const DeviceLock measuring(device, Use::exclusive);
      ++measurements;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  };
  const std::array<std::jthread, 3> measurers{std::jthread(measure), std::jthread(measure), std::jthread(measure)};
  ASSERT_TRUE(soon([&] { return measurements > 5; }));
  DeviceLock working(device, Use::shared);
  const int before = measurements;
  for (int call = 0; call < 1000; ++call) {
    for (const auto end = Clock::now() + Microseconds{100}; Clock::now() < end;) {
    }
    working.set(Use::shared);
  }
  EXPECT_LT(measurements - before, 200);
}

class SharingAGpu : public Sharing {
 protected:
  void SetUp() override {
    if (const std::string obstacle = obstacle_to("cuda"); !obstacle.empty()) GTEST_SKIP() << obstacle;
    Sharing::SetUp();
  }
};

TEST_F(SharingAGpu, ANeighbourThatMisbehavesIsBlamedItself) {
  rules("backends: cuda\nlimits: {call_time: 3s}");
  const std::string in_call = "import torch\ndef reduce(x, out, init):\n  ";
  const std::map<std::string, std::string> bad{
      {"time_limit", in_call + "torch.cuda._sleep(10**12)"},
      {"runtime_error", in_call + "x[torch.tensor([10**10], device='cuda')].item()"},
      {"memory_limit", "kept = []\n" + in_call + "while True: kept.append(torch.empty(2**28, device='cuda'))"}};
  std::string lines;
  for (int number = 0; number < 12; ++number) {
    if (number == 4) {
      for (const auto& [verdict, source] : bad) lines += request(verdict, source);
    }
    lines += request(std::to_string(number), right_in_python + ("# " + std::to_string(number)));
  }
  const Replies replies = batch(lines, {"--no-reference"});
  for (const auto& [verdict, source] : bad)
    EXPECT_EQ(to(replies, verdict).value("verdict", ""), verdict) << to(replies, verdict);
  for (int number = 0; number < 12; ++number) {
    const Document& reply = to(replies, std::to_string(number));
    EXPECT_EQ(reply.value("verdict", ""), "accepted") << reply;
    EXPECT_FALSE(contains(reply.dump(), "doubts")) << reply;
  }
}

}  // namespace
}  // namespace opjudge::testing
