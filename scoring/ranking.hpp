// Leaderboards from entries.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scoring/entry.hpp"

namespace opjudge {

enum class Points : unsigned char { floor, best, reference };

struct RankingRules {
  struct Event {
    double weight = 1;
    std::size_t variants = 1;
  };

  Points points = Points::floor;
  Strings guests;
  std::map<std::string, Event> operators;  // those that count towards the standings
};

// False for the reference and for guests.
bool competes(const std::string& team, const RankingRules& rules);

struct Placing {
  std::optional<int> rank;  // empty for the reference and for guests
  std::string team;
  double throughput = 0;
  double speedup = 0;  // 0 where the reference has no time
  double points = 0;
  double noise = 0;  // of the points, relative
};

struct Rejection {
  std::string team;
  Ruling ruling;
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
};

struct Standings {
  std::string backend;
  std::string device;
  std::vector<Placing> ranking;
};

struct Leaderboard {
  std::vector<Board> boards;
  std::vector<Standings> standings;
};

// The result does not depend on the order of the entries. A device that judged nothing has no board.
Leaderboard rank_entries(const std::vector<Entry>& entries, const RankingRules& rules);

Document to_document(const Leaderboard& leaderboard);

}  // namespace opjudge
