// Judges a record's kept sources again.
#include "harness/queue/rejudge.hpp"

#include "harness/results/results.hpp"
#include "harness/sandbox/process/work_folder.hpp"

namespace opjudge {
namespace {

// A test is judged once, so only those that still wait will be.
std::set<HistoryKey> histories_in(const RejudgingScope& scope, const ContestFolder& folder,
                                  const Strings& backends) {
  std::set<HistoryKey> histories;
  std::set<std::string> teams;
  for (const bool is_test : {false, true}) {
    folder.record_of(is_test).for_each_history([&](const StoredHistory& history) {
      if (history.team == reference_team) return;
      teams.insert(history.team);
      const auto has_submission = [&](const std::string& backend) {
        return history.latest_for(backend) != nullptr;
      };
      const bool is_chosen = scope.operators.empty() ? folder.contest().find(history.operator_name) != nullptr
                                                     : contains(scope.operators, history.operator_name);
      if (is_chosen && !(is_test && scope.dry_run) &&
          (std::ranges::any_of(backends, has_submission) || !history.lost_submissions.empty()))
        histories.insert({history.key(), is_test});
    });
  }
  const Strings chosen = spelled_as_known(scope.teams, {teams.begin(), teams.end()});
  if (!chosen.empty())
    std::erase_if(histories, [&](const HistoryKey& key) { return !contains(chosen, key.entry.team); });
  return histories;
}

}  // namespace

Strings spelled_as_known(const Strings& names, const Strings& known) {
  Strings spelled;
  for (const std::string& name : names) {
    const std::size_t count = spelled.size();
    std::ranges::copy_if(known, std::back_inserter(spelled),
                         [&](const std::string& team) { return folded(team) == folded(name); });
    if (spelled.size() == count) throw InputError("--team: " + unknown_name("team", name, known));
  }
  return spelled;
}

Rejudging rejudge(const FolderPointer& folder, DriverSettings settings, const RejudgingScope& scope,
                  Observer& observer) {
  settings.histories = histories_in(scope, *folder, settings.backends_of(folder->contest()));
  if (settings.histories->empty())
    throw InputError(folder->path().string() + " holds no such submission to judge again");
  Observer nobody;  // damage is reported once, afterwards
  const Leaderboard before =
      read_leaderboard(folder->record(), read_stored_rules(folder->path()).value_or(folder->rules()), nobody);

  std::optional<WorkFolder> scratch;
  FolderPointer judged = folder;
  if (scope.dry_run) {
    judged = std::make_shared<ContestFolder>(scratch.emplace().path(), *folder->loaded(), folder->record().time());
    merge_results(judged->record(), folder->path());
  }
  judged->adopt();
  RunSummary summary = judge_what_is_due(judged, settings, scope.request, observer);
  return {std::move(summary), changes_between(before, publish(judged->record(), observer))};
}

}  // namespace opjudge
