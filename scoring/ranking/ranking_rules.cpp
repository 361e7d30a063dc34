// How entries are ranked.
#include "scoring/ranking/ranking_rules.hpp"

#include <algorithm>

namespace opjudge {

const std::string& CurrentConditions::of(const std::string& team, const RankingRules& rules) const {
  if (team == reference_team) return of_reference;
  return rules.competes(team) ? of_team : of_guest;
}

const RankedOperator* RankingRules::find(std::string_view operator_name) const {
  const auto found = std::ranges::find(operators, operator_name, &RankedOperator::name);
  return found == operators.end() ? nullptr : &*found;
}

const Disqualification* RankingRules::disqualification_of(const std::string& team,
                                                          const std::string& operator_name) const {
  const auto found = std::ranges::find_if(disqualified, [&](const Disqualification& ban) {
    return (ban.operator_name.empty() || ban.operator_name == operator_name) && folded(ban.team) == folded(team);
  });
  return found == disqualified.end() ? nullptr : &*found;
}

bool RankingRules::competes(const std::string& team) const {
  if (team == reference_team) return false;
  return guests.empty() || std::ranges::find(guests, folded(team), folded) == guests.end();
}

std::string RankingRules::contest_conditions(std::string_view operator_name, const std::string& team) const {
  const RankedOperator* ranked = find(operator_name);
  return ranked != nullptr ? ranked->conditions.of(team, *this) : "";
}

std::string RankingRules::contest_rules(std::string_view operator_name, std::string_view backend) const {
  const RankedOperator* ranked = find(operator_name);
  if (ranked == nullptr) return "";
  const auto found = std::ranges::find(ranked->current, backend, &CurrentRules::backend);
  return found == ranked->current.end() ? "" : found->contest_rules;
}

bool RankingRules::have_changed_since(const Entry& entry) const {
  const std::string today = contest_rules(entry.operator_name, entry.backend);
  return !today.empty() && !entry.contest_rules.empty() && entry.contest_rules != today;
}

}  // namespace opjudge
