// Judges a record's kept sources again.
#include "harness/organize/rejudge.hpp"

#include "harness/organize/results.hpp"
#include "harness/organize/tree.hpp"
#include "harness/process/work_folder.hpp"

namespace opjudge {
namespace {

std::vector<Participant> recorded_participants(const Batch& batch, const Strings& teams,
                                               const std::vector<const OperatorRules*>& operators) {
  std::vector<StoredHistory> histories = batch.record.histories();
  std::erase_if(histories, [](const StoredHistory& one) { return one.team.empty() || one.team == reference_team; });
  Strings known;
  for (const StoredHistory& history : histories) {
    if (known.empty() || known.back() != history.team) known.push_back(history.team);
  }
  const Strings chosen = spelled_as_known(teams, known);
  std::vector<Participant> participants;
  for (StoredHistory& history : histories) {
    const OperatorRules* rules = batch.contest.find(history.operator_name);
    if (std::ranges::count(operators, rules) == 0 || (!teams.empty() && !contains(chosen, history.team))) continue;
    Strings backends;
    for (const Backend* backend : batch.backends) {
      if (history.latest_for(backend->name) != nullptr) backends.push_back(backend->name);
    }
    if (!backends.empty()) participants.push_back({std::move(history), rules, std::move(backends)});
  }
  return participants;
}

}  // namespace

Rejudging rejudge(const Batch& batch, const Strings& teams, const std::vector<const OperatorRules*>& operators,
                  bool dry_run, Observer& observer) {
  const fs::path& folder = batch.record.path();
  const std::vector<Participant> participants = recorded_participants(batch, teams, operators);
  if (participants.empty()) throw InputError(folder.string() + " holds no such submission to judge again");
  Observer nobody;  // damage is reported once, afterwards
  const Leaderboard before =
      read_leaderboard(batch.record, read_stored_rules(folder).value_or(batch.record.rules()), nobody);

  std::optional<WorkFolder> scratch;
  std::unique_ptr<Record> copy;
  if (dry_run) {
    copy = open_record(scratch.emplace().path(), batch.record.rules());
    copy->merge(folder);
  }
  const Record& record = dry_run ? *copy : batch.record;
  adopt_rules(record, &batch.contest);
  const Batch into{batch.contest,       record,
                   batch.backends,      batch.device,
                   batch.options,       batch.stale_before,
                   batch.reference_too, batch.recheck_interval,
                   batch.open_device,   batch.only_close_entries};
  BatchResult result = run_batch(into, participants, observer);
  return {std::move(result), changes_between(before, publish(record, observer))};
}

}  // namespace opjudge
