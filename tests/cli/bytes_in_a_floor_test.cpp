// How much of a problem's inputs its floor counts.
#include "tests/support/problems.hpp"

namespace opjudge::testing {
namespace {

class BytesInAFloor : public Problems {};

TEST_F(BytesInAFloor, AreThePartsOfTheInputsThatTheReferenceReads) {
  const std::string script = R"(import sys, torch
sys.path.insert(0, sys.argv[1])
from opjudge_tasks.reading import untouched
for body in sys.argv[2:]:
    reference = lambda inputs: eval(body, {"torch": torch, "x": inputs["mask"]})
    print(100 - untouched({"mask": torch.rand(10, 10)}, reference).unread_bytes // 4, end=" "))";
  const std::vector<std::pair<std::string, int>> elements_read{
      {"torch.zeros(10, 10).copy_(x * 2)", 100},
      {"x[2:5].sum()", 30},
      {"x.double()[:, :5] * x[:, 3:8]", 80},
      {"torch.where(torch.eye(10) > 0, 0, x)", 100},
      {"torch.where(x > 0, x, x / 100)", 100},
      {"x.tril() @ x.triu()", 100},
      {"x[0].expand(50, 10) + 1", 10},
      {"x[torch.tensor([1])]", 10},
      {"x.double()[torch.arange(30) % 10]", 100},
      {"(x * 2)[3]", 100},
      {"x.flatten().sort().values[:3]", 100},
      {"(y := x * 2)[:, :5] + y[:, 5:]", 100},
      {"x.half()", 100},
      {"x.index_copy(0, torch.tensor([1]), torch.ones(1, 10))", 100},
      {"x.index_copy(0, torch.tensor([1]), torch.ones(1, 10))[:4].sum()", 40},
      {"torch.tensor(x.tolist())", 100},
      {"x.clone().copy_(torch.ones(10, 10)) + torch.zeros_like(x) + x[0]", 10},
      {"(torch.ones(0, 10) @ x).sum() + x[0]", 10}};
  Strings command{test_python(), "-B", "-c", script, source_folder() / "harness/tasks"};
  std::string expected;
  for (const auto& [body, count] : elements_read) {
    command.push_back(body);
    expected += std::to_string(count) + " ";
  }
  const Result result = execute(command);
  EXPECT_EQ(result.out, expected) << result.err;
}

TEST_F(BytesInAFloor, LeaveOutWhatAnUpdateInPlaceLeavesAlone) {
  const std::string script = R"(import sys, torch
sys.path.insert(0, sys.argv[1])
from opjudge_tasks.reading import untouched
def append(cache, row): cache[torch.tensor([3])] = row; return cache
for reference in append, lambda cache, row: append(cache.clone(), row), lambda cache, row: cache.mul_(row):
    print(*untouched({"cache": torch.rand(10, 10), "row": torch.rand(10)}, lambda inputs: reference(**inputs))))";
  const Result result = execute({test_python(), "-B", "-c", script, source_folder() / "harness/tasks"});
  EXPECT_EQ(result.out, "400 400\n0 0\n0 0\n") << result.err;
}

}  // namespace
}  // namespace opjudge::testing
