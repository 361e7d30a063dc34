// A small contest on the CPU, for the tests of batches.
#pragma once

#include <thread>

#include "harness/sandbox/process/child.hpp"
#include "scoring/entry/entry.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {

// A right sum that first runs `first`.
inline std::string honest_sum(const std::string& first = "") {
  return "#include <unistd.h>\ntemplate <class In, class Out> struct ReduceSumAlgorithm {\n"
         "  void reduce(const In* in, Out* out, int n, Out init) { " +
         first + " double s = init; for (int i = 0; i < n; ++i) s += in[i]; *out = s; } };\n";
}
inline std::string slow_sum(int milliseconds) {
  return honest_sum("if (n == 999) usleep(" + std::to_string(1000 * milliseconds) + ");");
}
inline const std::string wrong_sum = honest_sum("return;");

// It must hold for a while, since a process that is being started passes through odd states. It may take
// minutes to come, while other tests hold the cores.
inline bool soon(const std::function<bool()>& condition) {
  int held = 0;
  for (int i = 0; i < 40'000 && held < 10; ++i) {
    held = condition() ? held + 1 : 0;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return held == 10;
}

class SmallContest : public InFolder {
 protected:
  void SetUp() override { rules(); }

  void rules(const std::string& top = "", const std::string& keys = "cases: {n: 999}") const {
    write("contest.yaml", "name: Cup\n" + top + "\noperators:\n  reduce_sum: {datasets: uniform, " + keys + "}\n");
  }
  void enter(const std::string& team, const std::string& text) const {
    write("tree" / fs::path(team) / "reduce_sum.cpp", text);
  }

  static Strings score_with(Strings more) {
    more.insert(more.begin(), {"score", "tree", "--out", "out", "--recheck", "1h"});
    return more;
  }
  // The teams that it judged, in order of name.
  Strings score(const Strings& more = {}, const Strings& variables = {}) {
    last_ = opjudge(score_with(more), variables);
    EXPECT_EQ(last_.status, 0) << last_.err;
    return judged_in(last_.err);
  }
  static Strings judged_in(const std::string& log) {
    Strings teams;
    for (const std::string& line : split(log, '\n')) {
      if (line.starts_with("cpu ")) teams.push_back(line.substr(4, line.find('/') - 4));
    }
    std::ranges::sort(teams);
    return teams;
  }

  Entry entry(const std::string& team, const fs::path& results = "out") const {
    for (const Entry& stored : standing_in(folder() / results).entries) {
      if (stored.team == team) return stored;
    }
    return {.status = {Verdict::skipped, "absent"}};
  }
  fs::path file_of(const std::string& team) const { return entry_path(folder() / "out", entry(team)); }
  Strings verdicts(const fs::path& results = "out") const {
    const StandingEntries stored = standing_in(folder() / results);
    Strings found = stored.complaints;
    for (const Entry& one : stored.entries) found.push_back(one.team + " " + name_of(one.status.verdict));
    return found;
  }
  std::size_t judgings_of(const std::string& team) const {
    return RecordReader(folder() / "out").history(team, "reduce_sum").judgings.size();
  }

  Result last_;
};

}  // namespace opjudge::testing
