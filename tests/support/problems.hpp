// Entries for problems in Python. Starting PyTorch takes seconds, so a test's entries go through one batch.
#pragma once

#include "harness/languages/python/interpreter.hpp"
#include "tests/support/requests.hpp"

namespace opjudge::testing {

// A ModelNew whose forward has these statements, which may use `right()` and `self.answers`.
inline std::string model_new(const std::string& statements) {
  return "import torch\nfrom opjudge_problem import Model\nclass Lazy(torch.Tensor): pass\nclass ModelNew(Model):\n"
         "    answers = []\n    def forward(self, x, *more):\n"
         "        right = lambda: Model.forward(self, x, *more)\n        " +
         statements + "\n";
}

// A problem of KernelBench's whose forward returns that expression of `x`.
inline std::string problem_returning(const std::string& expression, const std::string& shape = "10000") {
  return "import torch\nclass Model(torch.nn.Module):\n    def forward(self, x): return " + expression +
         "\ndef get_init_inputs(): return []\ndef get_inputs(): return [torch.rand(" + shape + ")]\n";
}

class Problems : public WithRequests {
 protected:
  void SetUp() override {
    if (const std::string& obstacle = find_interpreter(test_python()).obstacle; !obstacle.empty())
      GTEST_SKIP() << obstacle;
    fs::copy(source_folder() / "tests/problems", folder(), fs::copy_options::recursive);
    fs::copy(source_folder() / "docs/examples/python", folder(), fs::copy_options::recursive);
  }

  // `outcome` is a pattern for "VERDICT: REASON", or for "error: CAUSE".
  void expect(const std::string& problem, const std::string& source, const std::string& outcome,
              Document more = Document::object()) {
    more.update({{"id", std::to_string(outcomes_.size())}, {"problem", problem}});
    if (!more.contains("completion")) more["source"] = source;
    lines_ += more.dump() + "\n";
    outcomes_.push_back(outcome);
  }

  Replies judge_all(const Strings& flags = {"--backend", "cpu", "--no-reference"}) {
    Replies replies = batch(lines_, flags);
    for (std::size_t i = 0; i < outcomes_.size(); ++i) {
      const Document& reply = to(replies, std::to_string(i));
      EXPECT_THAT(reply.value("verdict", "error") + ": " + reply.value("reason", reply.value("error", "")),
                  ContainsRegex("^" + outcomes_[i]))
          << "request " << i << "\n"
          << reply.value("log", "") << last_.err;
    }
    return replies;
  }

  std::string lines_;
  Strings outcomes_;
};

class ProblemsOnAGpu : public Problems {
 protected:
  void SetUp() override {
    if (const std::string obstacle = obstacle_to("cuda"); !obstacle.empty()) GTEST_SKIP() << obstacle;
    Problems::SetUp();
  }
};

}  // namespace opjudge::testing
