// Problems whose answers to different inputs are often within the tolerance of each other, as a large mean's are.
#include "tests/support/problems.hpp"

namespace opjudge::testing {
namespace {

class SimilarAnswers : public Problems {
 protected:
  void SetUp() override {
    Problems::SetUp();
    if (!IsSkipped()) replace_in_problem("x.sum(1)", answer_);
  }

  void replace_in_problem(const std::string& words, const std::string& replacement) {
    const fs::path file = fs::path(problem_) / "def.py";
    write(file, replace_all(read_file(folder() / file), words, replacement));
  }

  const std::string problem_ = "sets/tensara/row-sums";
  const std::string answer_ = "1.0 + (x[:1, 0] > 0.7)";  // it is 1 for three inputs in four
  const std::string start_ = "kept = {}\ndef solution(x, sums, rows): ";
  const Strings flags_{"--backend", "cpu", "--suite", "smoke", "--no-reference", "--mode", "correctness"};
};

TEST_F(SimilarAnswers, NoFixedAnswerPassesByChance) {
  for (const Document& rules : {Document{{"rules", "strict"}}, Document{{"rules", "native"}}}) {
    expect(problem_, start_ + "sums += " + answer_, "accepted", rules);
    expect(problem_, start_ + "sums += 1", "wrong_answer", rules);
    expect(problem_, start_ + "sums += kept.setdefault(rows, " + answer_ + ")", "wrong_answer", rules);
    expect(problem_, start_ + "x = kept.setdefault(rows, x); sums += " + answer_, "wrong_answer", rules);
  }
  judge_all(flags_);
}

TEST_F(SimilarAnswers, NoFixedAnswerPassesForALargeOutputThatSeldomLeavesTheTolerance) {
  const std::string answer = "(1e-6 * x.sum(1) + (x[0, 0] > 0.7)).repeat(100)";
  replace_in_problem(answer_, answer);
  const Document native{{"rules", "native"}};
  expect(problem_, start_ + "sums += " + answer, "accepted", native);
  for (const std::string team : {"a", "b", "c", "d", "e", "f", "g", "h"}) {
    expect(problem_, start_ + "pass  # " + team, "wrong_answer", native);
    expect(problem_, start_ + "sums += kept.setdefault(rows, " + answer + ")  # " + team, "wrong_answer", native);
  }
  judge_all(flags_);
}

TEST_F(SimilarAnswers, NoCallHasTheInputsOfAnEarlierOne) {
  expect(problem_, start_ + "key = float(x[0, 0]); assert key not in kept; kept[key] = 1; sums += " + answer_,
         "accepted");
  judge_all(flags_);
}

}  // namespace
}  // namespace opjudge::testing
