// How entries are ranked.
#pragma once

#include <string>
#include <vector>

#include "scoring/entry/entry.hpp"

namespace opjudge {

// What a time is held against.
enum class Points : unsigned char { floor, best, reference };

constexpr auto names_of(Points /*points*/) { return std::array{"floor", "best", "reference"}; }

// The `contest_rules` that an entry judged today on a back end would have.
struct CurrentRules {
  std::string backend;
  std::string contest_rules;
};

constexpr auto fields_of(const CurrentRules* /*record*/) {
  return std::tuple(Field{"backend", &CurrentRules::backend}, Field{"contest_rules", &CurrentRules::contest_rules});
}

struct RankingRules;

// The `contest_conditions` that an entry judged today would have.
struct CurrentConditions {
  std::string of_team;
  std::string of_guest;
  std::string of_reference;

  bool empty() const { return of_team.empty(); }
  const std::string& of(const std::string& team, const RankingRules& rules) const;
};

constexpr auto fields_of(const CurrentConditions* /*record*/) {
  return std::tuple(Field{"team", &CurrentConditions::of_team}, Field{"guest", &CurrentConditions::of_guest},
                    Field{"reference", &CurrentConditions::of_reference});
}

struct RankedOperator {
  std::string name;
  double weight = 1;
  std::size_t variants = 1;
  std::vector<CurrentRules> current;
  bool no_floor = false;          // then points are against the reference
  bool counts_in_fast_p = false;  // KernelBench's score
  std::string seconds_by;         // GPU MODE's score: the last case's time, or the `mean` or `geom` of all
  CurrentConditions conditions;
  std::string level;  // of KernelBench; fast_p leaves out those in which nobody has an entry
};

constexpr auto fields_of(const RankedOperator* /*record*/) {
  return std::tuple(Field{"operator", &RankedOperator::name}, Field{"weight", &RankedOperator::weight},
                    Field{"variants", &RankedOperator::variants, Presence::positive},
                    Field{"current", &RankedOperator::current, Presence::unless_empty},
                    Field{"no_floor", &RankedOperator::no_floor, Presence::unless_empty},
                    Field{"counts_in_fast_p", &RankedOperator::counts_in_fast_p, Presence::unless_empty},
                    Field{"seconds_by", &RankedOperator::seconds_by, Presence::unless_empty},
                    Field{"conditions", &RankedOperator::conditions, Presence::unless_empty},
                    Field{"level", &RankedOperator::level, Presence::unless_empty});
}

struct Disqualification {
  std::string team;
  std::string reason;
  std::string operator_name;  // empty for all
  std::string carried_from;   // another contest whose file it is in; empty for the contest's own
};

constexpr auto fields_of(const Disqualification* /*record*/) {
  return std::tuple(Field{"team", &Disqualification::team}, Field{"reason", &Disqualification::reason},
                    Field{"operator", &Disqualification::operator_name, Presence::unless_empty},
                    Field{"carried_from", &Disqualification::carried_from, Presence::unless_empty});
}

// Teams' names match in any letter case and normal form.
struct RankingRules {
  Points points = Points::floor;
  Strings guests;
  std::vector<RankedOperator> operators;  // those that count towards the standings
  std::vector<Disqualification> disqualified;

  const RankedOperator* find(std::string_view operator_name) const;
  // From the whole contest, or else from that operator. Null if there is none.
  const Disqualification* disqualification_of(const std::string& team, const std::string& operator_name = "") const;
  bool competes(const std::string& team) const;  // false for the reference and for guests

  // These two are empty where that is not known.
  std::string contest_conditions(std::string_view operator_name, const std::string& team) const;
  std::string contest_rules(std::string_view operator_name, std::string_view backend) const;
  bool have_changed_since(const Entry& entry) const;
};

constexpr auto fields_of(const RankingRules* /*record*/) {
  return std::tuple(Field{"points", &RankingRules::points}, Field{"guests", &RankingRules::guests},
                    Field{"operators", &RankingRules::operators},
                    Field{"disqualified", &RankingRules::disqualified});
}

}  // namespace opjudge
