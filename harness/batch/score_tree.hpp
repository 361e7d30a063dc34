// Judges what is due in a tree, on every usable back end.
#pragma once

#include "harness/batch/agenda.hpp"
#include "harness/batch/observer.hpp"

namespace opjudge {

struct BatchResult {
  std::vector<Verdict> verdicts;  // of the teams' entries, judged now or earlier
  std::size_t judged = 0;         // how many of those were due
  bool judge_failed = false;
};

BatchResult score_tree(const Batch& batch, Observer& observer);

// What score_tree would do. Nothing is written.
std::vector<Agenda> foresee(const Batch& batch, Observer& observer);

// The stored entries whose files are no longer in the tree.
std::vector<Entry> orphans(const std::vector<Entry>& stored, const Tree& tree);

}  // namespace opjudge
