// Leaderboards from entries.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scoring/entry/entry.hpp"
#include "scoring/ranking/ranking_rules.hpp"
#include "scoring/ranking/remeasurement.hpp"
#include "scoring/ranking/ties.hpp"

namespace opjudge {

inline constexpr const char* twin_mark = "identical to ";  // and then another team's name

struct Placing {
  std::optional<int> rank;  // empty for the reference and for guests
  std::string team;
  double throughput = 0;
  double speedup = 0;  // 0 where the reference has no time
  double points = 0;
  double spread = 0;                    // of the points from run to run, relative
  double margin_limit = widest_margin;  // in the standings, less if only some of its points are uncertain
  // Times under the provable time earn no more, but can still part equal points. These are what its measured times
  // would earn, and what they would earn at least, whatever noise or a forger has taken off them.
  double measured_points = 0;
  double certain_points = 0;
  Strings marks;
  std::vector<double> times_us;            // on a board, for each of its cases
  std::map<std::string, double> earnings;  // in the standings, by operator
  std::string language;                    // on a board
  double seconds = 0;                      // on the board of one of GPU MODE's problems, its score
  // In the standings, for p = 0, 1 and 2: the share of KernelBench's problems that it has right, and more than p
  // times as fast as the reference. Empty if the contest has none.
  std::vector<double> fast_p;
  double rounds = 1;      // above 1 if it was measured again
  std::string judged_at;  // on a board
  Strings doubts;         // about its times, on a board

  std::string remarks() const {
    Strings all = doubts;
    all.insert(all.end(), marks.begin(), marks.end());
    return join(all);
  }
};

struct Rejection {
  std::string team;
  Status status;
  std::string seed;
};

// The one set of times that every team on a board is held against, for one case. A zero is unknown.
struct CaseBaseline {
  Case subject;
  double work = 0;  // over a time in microseconds, it gives the board's unit
  double floor = 0;
  double reference = 0;
  double best = 0;
  bool forgeable = false;  // a forged clock could gain a twentieth of the best time
  bool no_floor = false;   // see CaseResult
};

struct Board {
  std::string operator_name;
  std::string variant;
  std::string backend;
  std::string device;
  std::string unit;
  std::string rules;
  std::vector<Placing> ranking;
  std::vector<Rejection> unranked;
  Strings skipped_cases;
  std::vector<CaseBaseline> cases;
  bool outdated = false;      // the rules have changed since; it adds nothing to the standings
  std::string remeasured_at;  // when its close entries were last measured again; may be empty
};

struct Standings {
  std::string backend;
  std::string device;
  std::vector<Placing> ranking;
  // Over the teams that are a run's samples: pass@k, fast_p and best_fast_p, by name. Empty if there are none.
  std::vector<std::pair<std::string, double>> of_samples;
};

// A team's judged versions of an operator on one model of device, in order of arrival.
struct TeamVersions {
  struct Version {
    std::string submitted_at;
    Verdict verdict = Verdict::accepted;
    double time_us = 0;  // the geometric mean over its timed variants; 0 if it has none
    bool stands = false;
  };

  std::string device;
  std::string team;
  std::string operator_name;
  std::vector<Version> versions;
};

// An entry that has a judging due which could change its row.
struct WaitingEntry {
  std::string team;
  std::string operator_name;
  std::string backend;
  std::string why;
  bool is_rejudging = false;  // it has a result from before
};

struct Leaderboard {
  std::vector<Board> boards;
  std::vector<Standings> standings;
  RankingRules rules;
  std::string updated_at;  // when its latest entry was judged
  std::string frozen_at;   // if it leaves out what arrived later
  std::vector<WaitingEntry> waiting;

  // Only the page shows these.
  std::vector<Board> final_boards;
  std::vector<TeamVersions> versions;
  std::string host_backend;  // the page offers its devices after the GPUs
};

// The result does not depend on the order of the entries. A device that judged nothing has no board.
// The remeasurements are in order of time.
Leaderboard rank_entries(const std::vector<Entry>& entries, const RankingRules& rules,
                         const std::vector<Remeasurement>& remeasurements = {});

}  // namespace opjudge
