// Judges a whole tree and writes its results.
#pragma once

#include <string>

#include "harness/batch/judge.hpp"
#include "harness/contest/tree.hpp"

namespace opjudge {

// How a long job keeps its user informed.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void progress(double fraction, const std::string& doing) = 0;
  virtual void finished(const Entry& entry) = 0;
  virtual void note(const std::string& text) = 0;
  virtual void warn(const std::string& text) = 0;
};

struct Batch {
  const Contest& contest;
  std::vector<Submission> submissions;
  fs::path results;
  Strings backends;
  int device = 0;
  JudgeSettings settings;
};

struct BatchResult {
  Leaderboard leaderboard;
  std::vector<Verdict> verdicts;  // of the teams' entries
  bool judge_failed = false;
};

BatchResult score_tree(const Batch& batch, Observer& observer);

}  // namespace opjudge
