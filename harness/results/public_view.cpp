// What the public may see of a contest.
#include "harness/results/public_view.hpp"

#include "harness/sandbox/launcher.hpp"
#include "harness/sandbox/layers.hpp"
#include "scoring/reports/reports.hpp"

namespace opjudge {
namespace {

constexpr const char* lifted_freeze_file = "unfrozen";
constexpr const char* imposed_freeze_file = "frozen";

StandingEntries without_operators(StandingEntries standing, const Strings& hidden) {
  const auto is_hidden = [&](const auto& one) { return contains(hidden, one.operator_name); };
  std::erase_if(standing.entries, is_hidden);
  std::erase_if(standing.waiting, is_hidden);
  std::erase_if(standing.versions, is_hidden);
  return standing;
}

StoredRules without_operators(StoredRules rules, const Strings& hidden) {
  std::erase_if(rules.ranking.operators, [&](const RankedOperator& one) { return contains(hidden, one.name); });
  std::erase_if(rules.ranking.disqualified,
                [&](const Disqualification& one) { return contains(hidden, one.operator_name); });
  return rules;
}

}  // namespace

Strings unopened_operators(const StoredRules& rules, const std::string& now) {
  Strings names;
  for (const RankedOperator& ranked : rules.ranking.operators) {
    if (now < rules.times.window_of("", ranked.name).opens) names.push_back(ranked.name);
  }
  return names;
}

std::string lifted_freeze(const fs::path& results) {
  return std::string(trim(read_if_present(results / lifted_freeze_file)));
}

void lift_freeze(const fs::path& results, const std::string& freeze) {
  write_durably(results / lifted_freeze_file, freeze + "\n");
}

void impose_freeze(const fs::path& results, const std::string& time) {
  write_durably(results / imposed_freeze_file, time + "\n");
}

void remove_imposed_freeze(const fs::path& results) { fs::remove(results / imposed_freeze_file); }

std::string frozen_at(const fs::path& results, const ContestTimes& times, const std::string& now) {
  const bool is_frozen = !times.freeze.empty() && times.freeze <= now && lifted_freeze(results) != times.freeze;
  const std::string imposed(trim(read_if_present(results / imposed_freeze_file)));
  return is_frozen && (imposed.empty() || times.freeze < imposed) ? times.freeze : imposed;
}

void require_hidden_while_frozen(const ContestTimes& times) {
  if (times.freeze.empty() || contains(available_layers(), hidden_folder_layer)) return;
  throw Unavailable(
      "the contest has a freeze, and this machine cannot hide the results folder from submissions; allow user "
      "namespaces, or take the freeze out");
}

Leaderboard public_leaderboard(const fs::path& results, const StoredRules& rules, const std::string& now,
                               const std::function<StandingEntries(const std::string& until)>& read,
                               Observer& observer) {
  if (!has_opened(rules.times, now)) return {};
  const std::string freeze = frozen_at(results, rules.times, now);
  const Strings hidden = unopened_operators(rules, now);
  const StandingEntries standing = without_operators(read(freeze), hidden);
  const StoredRules shown = without_operators(rules, hidden);
  if (freeze.empty()) return fit_to_publish(rank_standing(standing, results, shown, observer));
  Leaderboard leaderboard = fit_to_publish(leaderboard_of(standing, shown));
  leaderboard.frozen_at = freeze;
  return leaderboard;
}

// A reason may name a team, or quote its code.
void hide_names(Leaderboard& leaderboard, const std::string& viewer) {
  std::map<std::string, std::size_t> numbers;
  const auto hide = [&](std::string& team) {
    if (!leaderboard.rules.competes(team) || folded(team) == folded(viewer)) return false;
    team = "#" + std::to_string(numbers.try_emplace(team, numbers.size() + 1).first->second);
    return true;
  };
  const auto hide_in = [&](std::vector<Placing>& ranking) {
    for (Placing& placing : ranking) {
      hide(placing.team);
      std::erase_if(placing.marks, [](const std::string& mark) { return mark.starts_with(twin_mark); });
    }
  };
  for (Standings& standings : leaderboard.standings) hide_in(standings.ranking);
  for (std::vector<Board>* boards : {&leaderboard.boards, &leaderboard.final_boards}) {
    for (Board& board : *boards) {
      hide_in(board.ranking);
      for (Rejection& rejection : board.unranked) {
        if (hide(rejection.team)) rejection.status.reason.clear();
      }
    }
  }
  for (WaitingEntry& waiting : leaderboard.waiting) hide(waiting.team);
  for (TeamVersions& versions : leaderboard.versions) hide(versions.team);
  std::erase_if(leaderboard.rules.disqualified,
                [&](const Disqualification& ban) { return folded(ban.team) != folded(viewer); });
}

}  // namespace opjudge
