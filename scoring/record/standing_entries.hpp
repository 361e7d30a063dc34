// What stands in a whole results folder, and what waits to be judged there.
#pragma once

#include <map>
#include <mutex>

#include "scoring/ranking/ranking.hpp"
#include "scoring/record/waiting.hpp"

namespace opjudge {

// How often a team has sent an operator.
struct TeamActivity {
  std::string team;
  std::size_t submissions = 0;
  std::string last_submitted_at;
};

// Each list is in order of team and operator.
struct StandingEntries {
  std::vector<Entry> entries;
  std::vector<TeamVersions> versions;
  std::vector<WaitingEntry> waiting;
  std::vector<TeamActivity> activity;
  Strings complaints;        // one for each damaged file
  Strings lost_submissions;  // those of the damaged files that were the only trace of a submission
  std::vector<Remeasurement> remeasurements;
};

// Puts the histories' shares together.
class StandingCollector {
 public:
  // With a timestamp, what arrived after it is left out.
  StandingCollector(const RecordReader& record, const StoredRules& rules, std::string until = "");

  StandingEntries share_of(const StoredHistory& history) const;
  void add(StandingEntries share);
  StandingEntries finish();

 private:
  void drop_references_without_teams();

  const RecordReader& record_;
  const StoredRules& rules_;
  std::string until_;
  RecordedRequirements required_;
  StandingEntries all_;
};

// Nothing is written. `also` sees each history, which spares its owner a reading of its own.
StandingEntries read_standing(const RecordReader& record, const StoredRules& rules, const std::string& until = "",
                              const HistoryVisitor& also = {});

// The same for a folder that is served, and under one set of rules. It reads only the histories that have changed
// since the last call. Any thread may use it.
class StandingCache {
 public:
  StandingCache(const RecordReader& record, const StoredRules& rules, std::string until);

  StandingEntries read();

 private:
  const RecordReader& record_;
  const StoredRules& rules_;
  const std::string until_;
  std::mutex mutex_;
  ChangeReader changes_;
  bool is_whole_ = false;
  std::map<EntryKey, StandingEntries> shares_;
};

}  // namespace opjudge
