// A final.
#include "harness/organize/final.hpp"

#include <fmt/format.h>

#include "harness/judge/seed.hpp"
#include "harness/organize/close_entries.hpp"
#include "harness/organize/kept_files.hpp"
#include "harness/organize/results.hpp"
#include "harness/schedule/scheduler.hpp"

namespace opjudge {
namespace {

constexpr std::size_t final_rounds = 3;

// Those who meet in one operator on one model of device.
struct FinalGroup {
  std::string backend, model, operator_name;
  Strings teams;
};

std::vector<FinalGroup> find_finalists(const Batch& batch, const Leaderboard& leaderboard,
                                       const std::vector<const OperatorRules*>& operators, int places,
                                       const Contest& contest) {
  std::vector<FinalGroup> groups;
  for (const Board& board : leaderboard.boards) {
    if (board.outdated || std::ranges::count(operators, batch.contest.find(board.operator_name)) == 0 ||
        std::ranges::count(batch.backends, board.backend, &Backend::name) == 0 ||
        contest.find(board.operator_name) == nullptr)
      continue;
    for (const Placing& placing : board.ranking) {
      if (!placing.rank || *placing.rank > places) continue;
      if (groups.empty() || groups.back().model != board.device || groups.back().backend != board.backend ||
          groups.back().operator_name != board.operator_name)
        groups.push_back({board.backend, board.device, board.operator_name});
      if (!contains(groups.back().teams, placing.team)) groups.back().teams.push_back(placing.team);
    }
  }
  return groups;
}

std::unique_ptr<Device> open_model(const Batch& batch, const FinalGroup& group) {
  const Backend& backend = backend_named(group.backend);
  std::unique_ptr<Device> device = batch.open_device(backend, batch.device.value_or(0));
  if (device->model() == group.model) return device;
  const std::vector<DeviceFacts>& all = device->all_devices();
  const auto found =
      std::ranges::find(all, group.model, [](const DeviceFacts& facts) { return printable(facts.name); });
  if (batch.device || found == all.end()) throw Unavailable("this machine has no " + group.model);
  return batch.open_device(backend, static_cast<int>(found - all.begin()));
}

// A final is ranked by itself, and its folder follows whichever contest file the last one used.
std::unique_ptr<Record> open_final(const Record& record, const Contest& contest) {
  StoredRules rules = contest.stored_rules();
  rules.contest += final_suffix;
  rules.keep = Keep::latest;
  write_stored_rules(final_folder(record.path()), rules);
  std::unique_ptr<Record> final_record = open_record(final_folder(record.path()), rules);
  adopt_rules(*final_record, &contest);
  return final_record;
}

// Enters the submission in the final's record, for that model alone.
Submission enter_final(Submission submission, const FinalGroup& group, const Record& final_record) {
  submission.record.backends = {group.backend};
  submission.record.device = group.model;
  const FileContents files = submission.is_reference ? FileContents{} : files_to_keep(submission.sources);
  submission.record = *final_record.submit(submission.record, files).latest_for(group.backend, group.model);
  return submission;
}

void withdraw_the_others(const FinalGroup& group, const Record& final_record) {
  for (const StoredHistory& history : final_record.histories()) {
    if (history.operator_name == group.operator_name && history.team != reference_team &&
        !contains(group.teams, history.team))
      final_record.submit({.team = history.team,
                           .operator_name = group.operator_name,
                           .backends = {group.backend},
                           .withdrawal = true,
                           .device = group.model},
                          {});
  }
}

// Returns whether the judge did its part.
bool judge_group(const Batch& batch, const FinalGroup& group, const Contest& contest, const Record& final_record,
                 Device& device, Observer& observer) {
  std::vector<Submission> field;
  for (const std::string& team : group.teams) {
    const StoredHistory history = batch.record.history(team, group.operator_name);
    const JudgingSummary* standing = standing_judging(history, group.model, batch.record.rules());
    if (standing == nullptr) continue;  // it was withdrawn a moment ago
    field.push_back(
        enter_final(kept_submission(batch.record.path(), standing->submission, contest.limits.source_size), group,
                    final_record));
  }
  // All meet the same inputs, and each round begins with another team.
  Rules rules{&contest, contest.find(group.operator_name), {.commit = batch.options.commit}};
  std::vector<Assignment> turns{
      {enter_final(reference_submission(rules.op(), device), group, final_record), rules}};
  rules.options.seed = batch.options.seed.empty() ? fresh_seed() : batch.options.seed;
  const auto team_at = [&](std::size_t turn) { return (turn + turn / field.size()) % field.size(); };
  for (std::size_t turn = 0; turn < final_rounds * field.size(); ++turn)
    turns.push_back({field[team_at(turn)], rules});
  const std::vector<JudgeResult> results = judge_all(std::move(turns), device, observer);

  const Judging& reference = results.front();
  final_record.add(reference);
  bool sound = reference.entry.ruling.verdict != Verdict::judge_error;
  std::vector<std::vector<Judging>> rounds(field.size());
  for (std::size_t turn = 0; turn + 1 < results.size(); ++turn) rounds[team_at(turn)].push_back(results[turn + 1]);
  for (const std::vector<Judging>& of_team : rounds) {
    Judging judging = combine_rounds(of_team);
    add_reference_times(judging.entry, reference.entry);
    final_record.add(judging);
    observer.finished(judging);
    sound &= judging.entry.ruling.verdict != Verdict::judge_error;
  }
  withdraw_the_others(group, final_record);
  return remeasure_close_entries(final_record, {rules}, device, observer) && sound;
}

// A fault of the submission's in one round holds whatever became of the others.
int gravity(const Ruling& ruling) {
  return ruling.accepted() ? 0 : ruling.failed() && is_result(ruling.verdict) ? 2 : 1;
}

}  // namespace

Judging combine_rounds(const std::vector<Judging>& rounds) {
  Judging all =
      *std::ranges::max_element(rounds, {}, [](const Judging& round) { return gravity(round.entry.ruling); });
  for (std::size_t v = 0; v < all.entry.variants.size(); ++v) {
    VariantResult& variant = all.entry.variants[v];
    for (const Judging& round : rounds) {
      if (gravity(round.entry.variants[v].ruling) > gravity(variant.ruling)) variant = round.entry.variants[v];
    }
    for (std::size_t c = 0; variant.ruling.accepted() && c < variant.cases.size(); ++c) {
      std::vector<CaseResult> results(rounds.size());
      std::ranges::transform(rounds, results.begin(),
                             [&](const Judging& round) { return round.entry.variants[v].cases.at(c); });
      variant.cases[c] = median_run(std::move(results));
    }
  }
  all.entry.ruling = overall_ruling(all.entry.variants);
  return all;
}

FinalResult hold_final(const Batch& batch, const std::vector<const OperatorRules*>& operators, int places,
                       const Contest& contest, Observer& observer) {
  Observer nobody;  // damage is reported once, by publish()
  const std::vector<FinalGroup> groups = find_finalists(
      batch, read_leaderboard(batch.record, batch.record.rules(), nobody), operators, places, contest);
  if (groups.empty()) observer.warn("no team is ranked on a current board of the final's operators");

  // An earlier final stays as it is until this one has a device.
  std::unique_ptr<Record> final_record = groups.empty() ? open_final(batch.record, contest) : nullptr;
  FinalResult result;
  std::size_t held = 0;
  for (const FinalGroup& group : groups) {
    try {
      const std::unique_ptr<Device> device = open_model(batch, group);
      if (!final_record) final_record = open_final(batch.record, contest);
      result.judge_failed |= !judge_group(batch, group, contest, *final_record, *device, observer);
      ++held;
    } catch (const Unavailable& cause) {
      observer.warn(
          fmt::format("the final of {} on {} is not held: {}", group.operator_name, group.model, cause.what()));
    }
  }
  result.judge_failed |= held == 0 && !groups.empty();
  publish(batch.record, observer);
  if (!final_record) return result;
  result.leaderboard = read_leaderboard(*final_record, final_record->rules(), nobody);
  observer.note("results: " + (final_record->path() / "leaderboard.yaml").string());
  return result;
}

}  // namespace opjudge
