// Small problems in the formats of four sets, and copies of them with some words changed.
#pragma once

#include "tests/support/problems.hpp"

namespace opjudge::testing {

class ProblemSets : public Problems {
 protected:
  void SetUp() override {
    Problems::SetUp();
    if (!IsSkipped()) fs::copy(folder() / "sets/leet/core", folder() / "core");  // above every changed copy
  }

  static Document solution(const std::string& main, bool fills_outputs) {
    return {{"spec",
             {{"languages", {"pytorch"}},
              {"entry_point", "src/main.py::go"},
              {"destination_passing_style", fills_outputs}}},
            {"sources",
             {{{"path", "src/main.py"}, {"content", "from .helper import scaled\n" + main}},
              {{"path", "src/helper.py"}, {"content", "def scaled(x, w, s): return x * w + s"}}}}};
  }

  // A copy of a problem's folder, with some words of one file replaced.
  std::string changed(const fs::path& file, const std::string& words, const std::string& replacement) {
    const std::string copy = "changed" + std::to_string(outcomes_.size());
    fs::copy(folder() / file.parent_path(), folder() / copy, fs::copy_options::recursive);
    write(copy / file.filename(), replace_all(read_file(folder() / file), words, replacement));
    return copy;
  }

  const Strings flags_{"--backend", "cpu", "--suite", "smoke", "--no-reference"};
  const Document native_{{"rules", "native"}};
  const Document json_{{"name", "a.json"}};
  const Document cpp_{{"name", "a.cpp"}};
  const fs::path rows_ = "sets/sol/scaled_rows";
  const fs::path added_ = "sets/leet/easy/1_add_scaled";
  const fs::path sums_ = "sets/tensara/row-sums";
};

}  // namespace opjudge::testing
