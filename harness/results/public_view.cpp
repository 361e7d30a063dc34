// What the public may see of a contest.
#include "harness/results/public_view.hpp"

#include "harness/sandbox/launcher.hpp"
#include "harness/sandbox/layers.hpp"
#include "scoring/reports/reports.hpp"

namespace opjudge {
namespace {

constexpr const char* lifted_freeze_file = "unfrozen";
constexpr const char* imposed_freeze_file = "frozen";

}  // namespace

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
  if (freeze.empty()) return fit_to_publish(rank_standing(read(""), results, rules, observer));
  Leaderboard leaderboard = fit_to_publish(leaderboard_of(read(freeze), rules));
  leaderboard.frozen_at = freeze;
  return leaderboard;
}

}  // namespace opjudge
