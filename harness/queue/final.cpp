// A final.
#include "harness/queue/final.hpp"

#include <fmt/format.h>

#include <span>

#include "harness/judge/seed.hpp"
#include "harness/queue/close_entries.hpp"
#include "harness/queue/scheduler/scheduler.hpp"
#include "harness/results/kept_files.hpp"
#include "harness/results/results.hpp"
#include "scoring/record/grading.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge {
namespace {

constexpr std::size_t final_rounds = 3;

// Those who meet in one operator on one model of device.
struct FinalGroup {
  std::string backend, model, operator_name;
  Strings teams;
};

std::vector<FinalGroup> find_finalists(const StandingEntries& standing, const StoredRules& rules,
                                       const FinalRequest& request) {
  const Leaderboard leaderboard = leaderboard_of(standing, rules);
  std::vector<FinalGroup> groups;
  for (const Board& board : leaderboard.boards) {
    if (board.outdated || !request.scope.covers(board.operator_name, board.backend)) continue;
    Strings teams;
    for (const Placing& placing : board.ranking) {
      if (placing.rank && (request.places == 0 || *placing.rank <= request.places)) teams.push_back(placing.team);
    }
    // An earlier version than the one that stands may earn the grade, and a disqualification may be lifted.
    for (const Entry& entry : standing.entries) {
      const bool is_of_board = entry.operator_name == board.operator_name && entry.device == board.device;
      if (request.places == 0 && is_of_board && rules.ranking.competes(entry.team)) teams.push_back(entry.team);
    }
    for (const std::string& team : teams) {
      if (groups.empty() || groups.back().model != board.device || groups.back().backend != board.backend ||
          groups.back().operator_name != board.operator_name)
        groups.push_back({board.backend, board.device, board.operator_name});
      if (!contains(groups.back().teams, team)) groups.back().teams.push_back(team);
    }
  }
  return groups;
}

Device& device_for(const FinalGroup& group, DevicePool& pool) {
  const Backend& backend = backend_named(group.backend);
  if (Device* device = pool.of_model(backend, group.model)) return *device;
  throw Unavailable(pool.models(backend).empty() ? pool.obstacle(backend) : "this machine has no " + group.model);
}

// The operators of earlier finals go on counting towards its standings, while the contest has them.
void add_earlier_operators(RankingRules& rules, const ContestFolder& folder) {
  const std::optional<StoredRules> earlier = read_stored_rules(final_folder(folder.path()));
  if (!earlier) return;
  for (const RankedOperator& ranked : earlier->ranking.operators) {
    const bool is_in_contest = folder.rules().ranking.find(ranked.name) != nullptr;
    if (is_in_contest && rules.find(ranked.name) == nullptr) rules.operators.push_back(ranked);
  }
}

// A final is ranked by itself, and its folder follows whichever contest file the last one used. Nothing waits in
// it, and the contest's times are not its own.
Record open_final(const ContestFolder& folder, Contest& contest) {
  const fs::path path = final_folder(folder.path());
  const ContestCopies copies(*folder.loaded()->catalogue, contest);
  contest.copies_sha256 = copies.digest();
  StoredRules rules = contest.stored_rules();
  rules.contest += final_suffix;
  rules.keep = Keep::latest;
  rules.backends = {};
  rules.times = {};
  add_earlier_operators(rules.ranking, folder);
  copies.write(path);
  write_stored_rules(path, rules);
  Record record = open_record(RecordReader(path), rules);
  adopt_rules(record);
  return record;
}

// Enters the submission in the final's record, for that model alone.
Submission enter_final(Submission submission, const FinalGroup& group, const Record& final_record) {
  submission.record.backends = {group.backend};
  submission.record.device = group.model;
  submission.record.upload = 0;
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

// What the top of a contest file can demand of an operator's entries.
Strings general_rules(const Contest& contest, const std::string& operator_name) {
  const OperatorRules& rules = *contest.find(operator_name);
  return {contest.describe_own_limits(), join(contest.languages_of(rules)),
          join(describe_entry_rules(rules.for_entries))};
}

// Of an assignment, each team's that earns its grade; otherwise the one that stands. Rules that came after an
// assignment closed must not take its grades away by way of the final.
std::vector<SubmissionRecord> versions_in_final(const ContestFolder& folder, const Grader& grader,
                                                const FinalGroup& group, const Contest& of_final,
                                                Observer& observer) {
  const StoredRules& rules = folder.rules();
  const std::string& name = group.operator_name;
  const bool has_todays_rules = general_rules(of_final, name) == general_rules(folder.contest(), name);
  std::vector<SubmissionRecord> versions;
  for (const std::string& team : group.teams) {
    if (rules.ranking.disqualification_of(team, name) != nullptr && !rules.is_assignment(name)) continue;
    const Grade grade = grader.grade({team, name}, group.model);
    if (grade.fails_today && has_todays_rules) {
      observer.warn(
          fmt::format("{}'s {} is left out of the final, since it fails under rules that came after it closed; "
                      "to try it, put the earlier rules in the final's contest file",
                      team, name));
      continue;
    }
    std::optional<SubmissionRecord> version = grade.earned_by;
    if (!rules.is_assignment(name)) {
      const StoredHistory history = folder.record().history(team, name);
      const JudgingSummary* standing = standing_judging(history, group.model, rules);
      if (standing != nullptr && standing->mean_time_us() > 0) version = standing->submission;
    }
    if (version) versions.push_back(*version);
  }
  return versions;
}

// Where someone has joined or left a team, their grade may be earned by another version than the team's.
std::vector<SubmissionRecord> versions_of_members(const SubmissionRecord& of_team, const Grader& grader,
                                                  const FinalGroup& group, const PeriodsOfMembers& periods) {
  const auto of_members = periods.find(folded(of_team.team));
  if (of_members == periods.end()) return {};
  std::set<std::string> tried{code_key(of_team.source)};
  std::vector<SubmissionRecord> versions;
  for (const Period& period : of_members->second) {
    const Grade grade = grader.grade({of_team.team, of_team.operator_name}, group.model, period);
    if (grade.earned_by && !grade.fails_today && tried.insert(code_key(grade.earned_by->source)).second)
      versions.push_back(*grade.earned_by);
  }
  return versions;
}

// Returns whether the judge did its part.
bool judge_group(const ContestFolder& folder, const Grader& grader, const FinalGroup& group,
                 const FinalRequest& request, const Record& final_record, Device& device, Observer& observer) {
  const Contest& contest = request.contest;
  const auto enter = [&](const SubmissionRecord& version) {
    return enter_final(kept_submission(folder.path(), version, contest.limits.source_size), group, final_record);
  };
  std::vector<Submission> field;
  std::vector<Submission> only_checked;  // each is entered before its team's own, which then stands
  for (const SubmissionRecord& version : versions_in_final(folder, grader, group, contest, observer)) {
    if (folder.rules().is_assignment(group.operator_name))
      std::ranges::transform(versions_of_members(version, grader, group, request.periods_of_members),
                             std::back_inserter(only_checked), enter);
    field.push_back(enter(version));
  }
  // All meet the same inputs, and each round begins with another team.
  Rules rules{&contest, contest.find(group.operator_name), {.commit = request.options.commit}};
  std::vector<Assignment> turns{
      {enter_final(reference_submission(rules.op(), device), group, final_record), rules}};
  rules.options.seed = request.options.seed.empty() ? fresh_seed() : request.options.seed;
  const auto team_at = [&](std::size_t turn) { return (turn + turn / field.size()) % field.size(); };
  for (std::size_t turn = 0; turn < final_rounds * field.size(); ++turn)
    turns.push_back({field[team_at(turn)], rules});
  for (const Submission& submission : only_checked) turns.push_back({submission, rules});
  const std::vector<JudgeResult> results = judge_all(std::move(turns), device, observer, {.in_order = true});

  const Judging& reference = results.front();
  final_record.add(reference);
  bool sound = reference.entry.status.verdict != Verdict::judge_error;
  std::vector<std::vector<Judging>> rounds(field.size());
  for (std::size_t turn = 0; turn < final_rounds * field.size(); ++turn)
    rounds[team_at(turn)].push_back(results[turn + 1]);
  for (const Judging& judging : std::span(results).last(only_checked.size())) {
    final_record.add(judging);
    sound &= judging.entry.status.verdict != Verdict::judge_error;
  }
  for (const std::vector<Judging>& of_team : rounds) {
    Judging judging = combine_rounds(of_team);
    add_reference_times(judging.entry, reference.entry, Floors::the_references);
    final_record.add(judging);
    observer.finished(judging);
    sound &= judging.entry.status.verdict != Verdict::judge_error;
  }
  withdraw_the_others(group, final_record);
  const BoardsOf boards{final_record, [&] { return read_standing(final_record, final_record.rules()); }};
  return remeasure_close_entries(boards, {rules}, device, observer) == RoundsOutcome::done && sound;
}

// They are left out, unless the request repeats them.
void look_for_earlier_finals(const ContestFolder& folder, FinalRequest& request, Observer& observer) {
  const RecordReader earlier(final_folder(folder.path()));
  const auto has_had_one = [&](const std::string& name) {
    return folder.rules().is_assignment(name) &&
           !earlier.history(std::string(reference_team), name).judgings.empty();
  };
  Strings held;
  if (fs::exists(earlier.path()))
    std::ranges::copy_if(request.scope.operators, std::back_inserter(held), has_had_one);
  if (held.empty()) return;
  if (request.repeats_assignments)
    return observer.warn(
        fmt::format("this replaces the earlier final of {}, and so may change grades", join(held)));
  const std::string cause = fmt::format(
      "the final of {} has been held; to hold it again, name it with --operator or in the file of --final-contest",
      join(held));
  std::erase_if(request.scope.operators, [&](const std::string& name) { return contains(held, name); });
  std::erase_if(request.contest.operators,
                [&](const OperatorRules& rules) { return contains(held, rules.op->name); });
  if (request.scope.operators.empty()) throw InputError(cause);
  observer.note(cause);
}

// A fault of the submission's in one round holds whatever became of the others.
int gravity(const Status& status) {
  return status.accepted() ? 0 : status.failed() && is_result(status.verdict) ? 2 : 1;
}

}  // namespace

Judging combine_rounds(const std::vector<Judging>& rounds) {
  Judging all =
      *std::ranges::max_element(rounds, {}, [](const Judging& round) { return gravity(round.entry.status); });
  for (std::size_t v = 0; v < all.entry.variants.size(); ++v) {
    VariantResult& variant = all.entry.variants[v];
    for (const Judging& round : rounds) {
      if (gravity(round.entry.variants[v].status) > gravity(variant.status)) variant = round.entry.variants[v];
    }
    for (std::size_t c = 0; variant.status.accepted() && c < variant.cases.size(); ++c) {
      std::vector<CaseResult> results(rounds.size());
      std::ranges::transform(rounds, results.begin(),
                             [&](const Judging& round) { return round.entry.variants[v].cases.at(c); });
      variant.cases[c] = median_run(std::move(results));
    }
  }
  all.entry.status = overall_status(all.entry.variants);
  return all;
}

FinalResult hold_final(const ContestFolder& folder, FinalRequest request, Observer& observer) {
  Strings& operators = request.scope.operators;
  std::erase_if(operators, [&](const std::string& name) { return request.contest.find(name) == nullptr; });
  look_for_earlier_finals(folder, request, observer);
  request.contest.limits.hidden_folder = folder.contest().limits.hidden_folder;
  DevicePool pool(request.devices, observer);
  std::vector<FinalGroup> groups;
  Grader grader(folder.rules(), final_folder(folder.path()));
  if (!operators.empty()) {
    const StandingEntries standing = settled_standing(folder, request.scope, pool, observer,
                                                      [&](const StoredHistory& history) { grader.add(history); });
    groups = find_finalists(standing, folder.rules(), request);
  }
  if (groups.empty()) observer.warn("no team is ranked on a current board of the final's operators");
  folder.adopt();

  // An earlier final stays as it is until this one has a device.
  std::optional<Record> final_record;
  if (groups.empty()) final_record.emplace(open_final(folder, request.contest));
  FinalResult result;
  std::size_t held = 0;
  for (const FinalGroup& group : groups) {
    try {
      Device& device = device_for(group, pool);
      if (!final_record) final_record.emplace(open_final(folder, request.contest));
      result.judge_failed |= !judge_group(folder, grader, group, request, *final_record, device, observer);
      ++held;
    } catch (const Unavailable& cause) {
      observer.warn(
          fmt::format("the final of {} on {} is not held: {}", group.operator_name, group.model, cause.what()));
    }
  }
  result.judge_failed |= held == 0 && !groups.empty();
  publish(folder.record(), observer);
  if (!final_record) return result;
  Observer nobody;  // publish() has reported any damage
  result.leaderboard = read_leaderboard(*final_record, final_record->rules(), nobody);
  observer.note("results: " + (final_record->path() / "leaderboard.yaml").string());
  return result;
}

}  // namespace opjudge
