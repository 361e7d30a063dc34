// What a malformed definition, workload, problem or solution of the four sets is told.
#include "tests/support/problem_sets.hpp"

namespace opjudge::testing {
namespace {

TEST_F(ProblemSets, AMalformedFileIsBadInputWithItsKey) {
  const auto refuse = [&](const fs::path& file, const std::string& words, const std::string& replacement,
                          const std::string& cause) {
    expect(changed(file, words, replacement), "x = 1", "error: .*" + file.filename().string() + cause);
  };
  const fs::path definition = rows_ / "definition.json";
  refuse(definition, "2 * half", "open('touched', 'w')", ": 'axes.width.expression' must be arithmetic");
  refuse(definition, "2 * half", "9 ** 9 ** 9", ": 'axes.width.expression' fails");
  refuse(definition, "2 * half", "width", ": 'axes.width.expression' depends on itself");
  refuse(definition, "2 * half", "half / 7", ": 'axes.width.expression' is [0-9.]+ for .*no whole number");
  refuse(definition, R"("axes":)", R"("constraint": [], "axes":)", ": 'constraint' must be named constraints");
  refuse(definition, R"("sums":)", R"("x":)", ": 'outputs.x' has the name of an input");
  refuse(definition, "{", std::string("{\0", 2), ":1: it is not text in UTF-8");
  refuse(definition, "float32", "float31", ": 'inputs.x.dtype' must be one of");
  refuse(definition, "[\"width\"]", "[\"depth\"]", ": 'inputs.norm_weight.shape\\[0\\]' names 'depth'");
  refuse(rows_ / "workload.jsonl", "\"rows\": 9", "\"rows\": -9", ":2: 'axes.rows' must be a whole number");
  refuse(rows_ / "workload.jsonl", "\"rows\": 10}", "", ":3: it is not JSON");
  refuse(rows_ / "workload.jsonl", "max_atol", "atol", ":1: 'tolerance.atol' must be named max_atol");
  refuse(rows_ / "workload.jsonl", "tolerance", "tolerence", ":1: 'tolerence' must be named tolerance");
  refuse(rows_ / "workload.jsonl", R"("random"})", R"("scalar", "value": 1})", ":1: 'inputs.x' is a scalar");
  refuse(rows_ / "workload.jsonl", R"("rows": 9)", R"("rows": 9, "wdth": 8)", ":2: 'axes.wdth' is no axis");
  const auto constrained = [&](const std::string& constraint) {
    return changed(definition, R"("axes":)", R"("constraints": [")" + constraint + R"("], "axes":)");
  };
  expect(constrained("0 < rows <= width / 8"), "x = 1", "error: .*workload.jsonl:2: 'axes' breaks .*width / 8");
  expect(constrained("shift > 0 and rows < 9"), "x = 1", "error: .*workload.jsonl:2: 'axes' breaks");
  expect(constrained("rws % 2 == 0"), "x = 1", "error: .*'constraints\\[0\\]' names 'rws'");
  expect(constrained("rows = 5"), "x = 1", "error: .*'constraints\\[0\\]' is no expression");
  expect(constrained("open('touched', 'w') == rows"), "x = 1", "unsupported");
  expect(changed(definition, R"(["rows"], "dtype": "float32")", R"(["rows"], "dtype": "float16")"),
         "def run(x, w, s): pass",
         "error: .*'outputs.sums.dtype' is float16, and the reference returns torch.float32");
  refuse(definition, "\"shift\":", "\"x\":", ": the key 'x' is repeated");
  refuse(sums_ / "def.py", "size_t", "sizet", ":1: 'parameters\\[2\\]' has the 'type' 'sizet'");
  expect(changed(sums_ / "def.py", "(torch.randn(", "(torch.ones(3).double(),) or (torch.randn("),
         "def solution(x, sums, rows): pass", "error: .*def.py:[0-9]+: 'x' holds doubles");
  expect(changed(sums_ / "def.py", "x.sum(1)", "x.argmax(1)"), "def solution(x, sums, rows): pass",
         "error: .*def.py:[0-9]+: it returns torch.int64 for 'sums'");
  expect(changed(added_ / "challenge.py", "y += a * x", "return y + a * x"), "def solve(*arguments): pass",
         "error: .*challenge.py:[0-9]+: reference_impl returns its result");
  refuse(sums_ / "def.py", "import torch", "1 / 0", ":3: ZeroDivisionError");

  const auto refuse_solution = [&](const char* key, const Document& value, const std::string& cause) {
    Document document = solution("", true);
    document[Document::json_pointer(key)] = value;
    expect(rows_, document.dump(), "error: .*a.json: " + cause, json_);
  };
  refuse_solution("/sources/1/path", "src/../../x.py", "'sources\\[1\\].path' .*leads out");
  refuse_solution("/sources/1/path", "/x.py", "'sources\\[1\\].path' .*leads out");
  refuse_solution("/spec/entry_point", "other.py::go", "'spec.entry_point' .*not among the sources");
  refuse_solution("/spec/destination_passing_style", 1, "'spec.destination_passing_style' must be true or false");
  expect(rows_, "{}", "error: .*a.json: a solution lacks the key 'spec'", json_);
  judge_all(flags_);
  EXPECT_FALSE(fs::exists(folder() / "touched"));
}

}  // namespace
}  // namespace opjudge::testing
