// Outputs that an entry returns are checked where they lie, so that no copy is in its time.
#include "tests/support/problems.hpp"

namespace opjudge::testing {
namespace {

using ReturnedOutputs = Problems;

TEST_F(ReturnedOutputs, ViewsOfAnInputAreCheckedInPlace) {
  write("column.py", problem_returning("x[:, 3:5].clone()", "300, 100"));
  expect("column.py", model_new("return x[:, 3:5]"), "accepted");
  expect("column.py", model_new("return x[:, 4:6]"), "wrong_answer");
  write("most.py", problem_returning("x[:, :70].clone()", "300, 100"));
  expect("most.py", model_new("return x[:, :70]"), "accepted");
  write("scattered.py", problem_returning("x[::10, ::10].clone()", "300, 100"));
  expect("scattered.py", model_new("return x[::10, ::10]"), "accepted");
  judge_all();
}

// The reference copies the first column to all others but the last.
TEST_F(ReturnedOutputs, ThatMoveAreCheckedWhereTheyLieInEachCall) {
  write("column.py", problem_returning("x[:, 1:99].copy_(x[:, :1])[:, :1].clone()", "300, 100"));
  const auto in_fifth_call = [](const std::string& output) {
    return model_new("right(); self.answers.append(0); call = len(self.answers)\n        return " + output +
                     " if call == 5 else x[:, call % 99][:, None]");
  };
  expect("column.py", in_fifth_call("x[:, 98:99]"), "accepted");
  expect("column.py", in_fifth_call("x.clone()[:, 98:99]"), "accepted");
  expect("column.py", in_fifth_call("x[:, 99:]"), "wrong_answer");
  judge_all();
}

TEST_F(ReturnedOutputs, AProblemWithNothingToCheckIsToldWhy) {
  write("empty.py", problem_returning("x[:0]"));
  expect("empty.py", model_new("return x[:0]"), "skipped: .*its outputs are empty");
  write("number.py", problem_returning("x.sum().item()"));
  expect("number.py", model_new("return right()"), "error: .*no tensor among its outputs");
  judge_all();
}

const std::string two_outputs = "sets/sol/scaled_rows";
const Strings first_workload{"--backend", "cpu", "--suite", "smoke", "--no-reference"};

TEST_F(ReturnedOutputs, AReasonNamesWhatWasReturned) {
  const auto returning = [&](const std::string& outputs, const std::string& reason) {
    expect(two_outputs, "def run(x, w, s): y = x * w + s; return " + outputs, "wrong_answer: .*\\), " + reason);
  };
  returning("y, y.sum(1).numpy()", "it returned a ndarray, where only plain tensors");
  returning("y, y.sum(1).to('meta')", "it returned a tensor on meta");
  returning("None, y.repeat(2, 1)", "output\\[0\\] is the NoneType None in place of one tensor");
  returning("y.repeat(2, 1)", "it returned one tensor in place of a sequence of 2");
  returning("y, y.sum(1), y * 2", "it returned a sequence of 3 in place of a sequence of 2");
  returning("dict(a=y, b=y.sum(1))", "it returned a dict with the keys .'a', 'b'., and the outputs are y, sums");
  returning("y.repeat(2, 1), y.sum(1)", "it returned the shape \\[16, 64\\] in place of \\[8, 64\\]");
  judge_all(first_workload);
}

TEST_F(ReturnedOutputs, APublicBoardHasNoTextThatWasReturned) {
  const Strings answers{"type('BUY_NOW', (), {})()", "'BUY_NOW'", "{'BUY_NOW': x}", "{'BUY_NOW': x.repeat(2, 1)}"};
  for (std::size_t team = 0; team < answers.size(); ++team)
    write("teams/t" + std::to_string(team) + "/scaled_rows.py", "def run(x, w, s): return " + answers[team]);
  const Result scored = opjudge(
      {"score", "teams", "--out", "out", "--operators", two_outputs, "--backend", "cpu", "--suite", "smoke"});
  ASSERT_EQ(scored.status, 0) << scored.err;
  EXPECT_THAT(read_file(folder() / "out/leaderboard.yaml"), HasSubstr("BUY_NOW"));
  ASSERT_EQ(opjudge({"board", "out", "--public", "--out", "site"}).status, 0);
  const std::string board = read_file(folder() / "site/leaderboard.yaml");
  EXPECT_THAT(board, Not(HasSubstr("BUY_NOW")));
  EXPECT_THAT(board, HasSubstr("withheld"));
}

TEST_F(ReturnedOutputs, AreDueUnlessTheFunctionGathersOutputsToFill) {
  expect(two_outputs, "def run(x, w, s, *outs): outs[0].copy_(x * w + s); outs[1].copy_(outs[0].sum(1))",
         "accepted");
  expect(two_outputs, "def run(*args): x, w, s = args; y = x * w + s; return y, y.sum(1)", "accepted");
  judge_all(first_workload);
}

// It returns the right output in its input's buffer, and tells the referee of these places instead.
std::string lying_about(const std::string& places) {
  return "from opjudge_runner.library import Library\ntruth = Library.teller_of_outputs\n"
         "def lie(library, account, places):\n    place = places[0]\n    return truth(library, account, " +
         places + ")\nLibrary.teller_of_outputs = lie\n" + model_new("return x.mul_(2)");
}

const Strings false_places{"[]",
                           "[place, place]",
                           "[place._replace(row_bytes=4, pitch=4)]",
                           "[place._replace(offset=1 << 40)]",
                           "[place._replace(buffer=63)]",
                           "[place._replace(rows=1 << 62)]"};
constexpr const char* not_true = "wrong_answer: .*account of what it returned";

TEST_F(ReturnedOutputs, CountOnlyWhereTheClockHasSampledThem) {
  write("double.py", problem_returning("x.mul_(2)"));
  expect("double.py", lying_about("places"), "accepted");
  for (const std::string& places : false_places) expect("double.py", lying_about(places), not_true);
  judge_all();
}

// No call on the CPU is bare, so the entry has its runner take them all for bare.
TEST_F(ReturnedOutputs, ThatWerePredictedAreCheckedWhereTheyReallyLie) {
  const auto returning_if_predicted = [](const std::string& output) {
    return R"(from opjudge_runner.returned_outputs import ReturnedOutputs
call, runner = ReturnedOutputs.call, []
def call_bare(outputs, function, arguments, may_end_early):
    runner[:] = [outputs]
    call(outputs, function, arguments, True)
    outputs.finish_call()
ReturnedOutputs.call = call_bare
)" + model_new("return " + output + " if runner[0]._is_predicted else x[:, 3:5]");
  };
  write("column.py", problem_returning("x[:, 3:5].clone()", "300, 100"));
  expect("column.py", returning_if_predicted("x[:, 3:5]"), "accepted");
  expect("column.py", returning_if_predicted("x[:, 3:5].clone()"), "accepted");
  expect("column.py", returning_if_predicted("x[:, 4:6]"), "wrong_answer");
  expect("column.py", returning_if_predicted("object()"), "wrong_answer");
  judge_all();
}

using ReturnedOutputsOnAGpu = ProblemsOnAGpu;

TEST_F(ReturnedOutputsOnAGpu, CountOnlyWhereTheClockHasSampledThem) {
  write("double.py", problem_returning("x.mul_(2)"));
  expect("double.py", lying_about("places"), "accepted");
  for (const std::string& places : false_places) expect("double.py", lying_about(places), not_true);
  judge_all({"--backend", "cuda", "--no-reference"});
}

TEST_F(ReturnedOutputsOnAGpu, AreNotCopiedHoweverTheyWereAllocated) {
  write("double.py", problem_returning("x * 2", "2048, 1024"));
  const auto with_state = [](const std::string& state, const std::string& statements) {
    return "import torch\nclass ModelNew(torch.nn.Module):\n    def __init__(self):\n        super().__init__()\n"
           "        " +
           state + "\n    def forward(self, x):\n        " + statements + "\n";
  };
  const auto empty = [](const std::string& shape) { return "torch.empty(" + shape + ", device='cuda')"; };
  Strings entries{
      model_new("return x * 2"),
      with_state("self.out = " + empty("2048, 1024"), "return torch.mul(x, 2, out=self.out)"),
      with_state("self.outs = [" + empty("2048, 1024") + " for _ in range(2)]",
                 "self.outs.reverse(); return torch.mul(x, 2, out=self.outs[0])"),
      model_new("return torch.mul(x, 2, out=" + empty("2048, 1056") + "[:, :1024])"),
      model_new("return torch.mul(x, 2, out=" + empty("2048, 8192") + "[:, :1024])"),
      with_state("self.graphs = {}", R"(if x.data_ptr() not in self.graphs:
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph): y = x * 2
            self.graphs[x.data_ptr()] = graph, y
        graph, y = self.graphs[x.data_ptr()]
        graph.replay()
        return y)"),
      with_state("self.twice = torch.compile(lambda x: x * 2, mode='reduce-overhead')", "return self.twice(x)"),
      "import os\nos.environ['PYTORCH_CUDA_ALLOC_CONF'] = 'expandable_segments:True'\n" + model_new("return x * 2"),
      with_state("self.huge = " + empty("1 << 29") + "; del self.huge", "return x * 2"),
      with_state(
          "self.out, self.calls = " + empty("1 << 22") + ", 0",
          "self.calls += 1; return torch.mul(x, 2, out=self.out[256 * self.calls:][:1 << 21].view(x.shape))"),
      with_state("self.ballast = [" + empty("1 << 21") + " for _ in range(64)]", "return x * 2")};
  for (const std::string& entry : entries) expect("double.py", entry, "accepted");
  write("many.py", problem_returning("[x * i for i in range(1, 41)]"));
  entries.push_back(model_new("return right()"));
  expect("many.py", entries.back(), "accepted");
  const Replies replies = judge_all({"--backend", "cuda", "--no-reference"});
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Document& entry = to(replies, std::to_string(i)).at("entry");
    EXPECT_THAT(entry.at("warnings").dump(), Not(HasSubstr("includes a copy"))) << entries[i];
  }
}

TEST_F(ReturnedOutputsOnAGpu, AnEntryWithSeveralStreamsReusesItsMemory) {
  write("double.py", problem_returning("x * 2", "1 << 24"));
  expect(
      "double.py",
      model_new(
          "side = self.__dict__.setdefault('side', torch.cuda.Stream()); half = x / 2; half.record_stream(side); "
          "y = half * 4; assert torch.cuda.memory_reserved() < 8 * x.nbytes; return y"),
      "accepted");
  judge_all({"--backend", "cuda", "--no-reference"});
}

}  // namespace
}  // namespace opjudge::testing
