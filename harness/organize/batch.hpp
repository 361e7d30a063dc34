// Judges what is due in a record, on every usable device. `score` and `rejudge` are both this.
#pragma once

#include <map>
#include <optional>

#include "harness/judge/local_device.hpp"
#include "harness/judge/observer.hpp"
#include "harness/judge/rules.hpp"
#include "scoring/record/record.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge {

// What an organizer has asked for.
struct Batch {
  const Contest& contest;
  const Record& record;
  std::vector<const Backend*> backends;
  std::optional<int> device;  // empty for all
  JudgeOptions options;
  std::string stale_before;    // an entry judged before this timestamp is due, changed or not
  bool reference_too = false;  // and so is the reference
  Seconds recheck_interval{300};
  DeviceOpener open_device = open_local_device;
  bool only_close_entries = false;  // nothing is due
};

// A team that is to be brought up to date in one operator.
struct Participant {
  TeamHistory history;
  const OperatorRules* rules = nullptr;
  Strings backends;                        // on which it has a submission
  std::map<std::string, Sources> at_hand;  // by digest; other sources are read from the record's copies
};

struct BatchResult {
  std::vector<Verdict> verdicts;  // of the teams' entries, judged now or earlier
  std::size_t judged = 0;         // how many of those were due
  bool judge_failed = false;

  bool all_skipped() const;
};

BatchResult run_batch(const Batch& batch, const std::vector<Participant>& participants, Observer& observer);

struct BatchPlan {
  struct Item {
    std::string team, operator_name, backend, device;
    Why why;
  };

  std::vector<Item> due;
  std::size_t unchanged = 0;
  Seconds estimate{0};
};

// What run_batch would begin with. Nothing is written.
BatchPlan plan_batch(const Batch& batch, const std::vector<Participant>& participants, Observer& observer);

}  // namespace opjudge
