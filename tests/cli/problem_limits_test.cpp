// What counts against an entry's limits when the problem is in Python.
#include "tests/support/model_problems.hpp"

namespace opjudge::testing {
namespace {

using LimitsOnAProblem = ModelProblems;

TEST_F(LimitsOnAProblem, AFirstCallThatTunesCountsAsCompiling) {
  problem("return [rand(64, 64)]", "x): return x * 2");
  gets("accepted",
       "x):\nimport time; start = time.perf_counter()\n"
       "while not hasattr(self, 'tuned') and time.perf_counter() < start + 2: x * 2\nself.tuned = True\nreturn x * "
       "2",
       {{"limits", {{"call_time", "1s"}}}});
  const auto convolves_for = [](const std::string& seconds, const std::string& call = "F.conv2d(image, weight)") {
    return "x):\nimport os; end = os.times().elapsed + " + seconds +
           "; torch.backends.cudnn.benchmark = True; image = x.new_ones(1, 32, 96, 96)\n"
           "weight = image[..., :32, :32]\nwhile not hasattr(self, 'tuned') and os.times().elapsed < end: " +
           call + "\nself.tuned = True\nreturn x * 2";
  };
  gets("accepted", convolves_for("2"), {{"limits", {{"call_time", "1s"}}}});
  const std::string as_compiled =
      "torch.convolution(image, weight, None, (1, 1), (0, 0), (1, 1), False, (0, 0), 1)";
  gets("accepted", convolves_for("2", as_compiled), {{"limits", {{"call_time", "1s"}}}});
  gets("time_limit", convolves_for("60"), {{"limits", {{"call_time", "1s"}}}});
  judge();
}

TEST_F(LimitsOnAProblem, AProblemsOwnSlownessCountsAgainstNoLimit) {
  const Document limit{{"limits", {{"variant_time", "1s"}}}};
  problem("import time; time.sleep(0.15); return [rand(64, 64)]", "x): return x * 2");
  gets("accepted", "x): return x + x", limit);
  gets("time_limit: .*its calls together", "x):\nimport time; time.sleep(0.2)\nreturn x + x", limit);
  judge();
}

TEST_F(LimitsOnAProblem, OnlyTheDefaultCallTimeGrowsWithTheReference) {
  const auto slow_at_first = [](const std::string& seconds) {
    return "x):\nimport time; time.sleep(getattr(time, 'pause', " + seconds + ")); time.pause = 0\nreturn x * 2";
  };
  problem("return [rand(64, 64)]", slow_at_first("4"));
  gets("accepted", slow_at_first("10.5"));
  gets("time_limit: .*limit of 1 s", slow_at_first("4"), {{"limits", {{"call_time", "1s"}}}});
  judge();
}

TEST_F(LimitsOnAProblem, OneThatWouldFillTheHostIsSkippedBeforeTheSystemKillsItsReferee) {
  problem("return [rand(64, 64)]",
          "x):\nimport os; memory = os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGESIZE')\n"
          "untouched = [x.new_empty(memory // 16) for _ in range(4 if x.is_cpu else 999)]\nreturn x * 2");
  gets("skipped: .*ran out of the device's memory", "x): return x + x");
  judge();
}

TEST_F(ProblemsOnAGpu, AnEntryThatLeavesNoMemoryForItsCheckIsSkipped) {
  const std::string half = "torch.empty(torch.cuda.mem_get_info()[1] // 2, dtype=torch.uint8, device=x.device)";
  write("wasteful.py", problem_returning("x.relu() + " + half + "[:1].zero_()"));
  expect("wasteful.py", model_new("return right()"), "skipped: Too little of the device's memory");
  judge_all({"--backend", "cuda", "--no-reference"});
}

TEST_F(LimitsOnAProblem, ATensorThatCannotBeAllocatedIsAMemoryLimit) {
  problem("return [rand(64, 64)]", "x): return x * 2");
  gets("memory_limit", "x): return torch.empty(1 << 50, device=x.device)");
  judge();
}

}  // namespace
}  // namespace opjudge::testing
