// Problems and entries in KernelBench's format, each written as the body of its forward method.
#pragma once

#include "tests/support/problems.hpp"

namespace opjudge::testing {

class ModelProblems : public Problems {
 protected:
  // The later calls of `right` and `wrong` are for this problem. `forward` begins with its parameters.
  void problem(const std::string& inputs, const std::string& forward, const std::string& constructor = "pass") {
    file_ = "problem_" + std::to_string(outcomes_.size()) + ".py";
    constructor_ = constructor;
    write(file_, module("Model", forward, constructor) +
                     "def get_init_inputs(): return []\ndef get_inputs():\n    " + inputs + "\n");
  }
  void gets(const std::string& outcome, const std::string& forward, const Document& more = Document::object()) {
    expect(file_, module("ModelNew", forward, constructor_), outcome, more);
  }
  void right(const std::string& forward) { gets("accepted", forward); }
  void wrong(const std::string& forward) { gets("wrong_answer", forward); }

  // On the GPU if there is one.
  Replies judge() { return judge_all({"--no-reference"}); }

  static std::string module(const std::string& name, const std::string& forward, const std::string& constructor) {
    return "import torch\nfrom torch import nn, rand, randn\nF = nn.functional\nclass " + name +
           "(nn.Module):\n    def __init__(self):\n        super().__init__(); " + constructor +
           "\n    def forward(self, " + replace_all(forward, "\n", "\n        ") + "\n";
  }

  std::string file_;
  std::string constructor_;
};

}  // namespace opjudge::testing
