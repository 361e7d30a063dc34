// Measures a board's close entries again.
#include "harness/queue/close_entries.hpp"

#include <fmt/format.h>

#include <map>

#include "harness/queue/scheduler/rounds.hpp"
#include "harness/results/kept_files.hpp"
#include "harness/results/public_view.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge {
namespace {

// Empty if none of them is new.
std::vector<const Placing*> close_rows_of(const Board& board, const Backend& backend, const std::string& now) {
  std::vector<const Placing*> close;
  const Placing* ahead = nullptr;
  for (const Placing& row : board.ranking) {
    if (!row.rank) continue;
    if (ahead != nullptr && (row.rank == ahead->rank || are_close(ahead->times_us, row.times_us, backend))) {
      if (close.empty() || close.back() != ahead) close.push_back(ahead);
      close.push_back(&row);
    }
    ahead = &row;
  }
  close.resize(std::min(close.size(), most_close_entries));
  // A remeasurement that a wrong clock has put in the future must not stand for all that arrives until then.
  const auto is_new = [&](const Placing* row) {
    return row->rounds == 1 && (row->judged_at > board.remeasured_at || board.remeasured_at > now);
  };
  return std::ranges::any_of(close, is_new) ? close : std::vector<const Placing*>{};
}

// A doubt stays if half of the rounds had it.
Remeasurement::Row row_from(const Placing& placing, const std::vector<Entry>& rounds, const std::string& variant) {
  Remeasurement::Row row{placing.team, placing.judged_at};
  std::vector<std::vector<double>> of_case(placing.times_us.size());
  std::map<std::string, std::size_t> doubts;
  for (const Entry& entry : rounds) {
    const VariantResult& result = *entry.find(variant);
    for (std::size_t i = 0; i < of_case.size(); ++i) of_case[i].push_back(result.cases.at(i).time_us);
    const JudgingSummary summary = summarize(entry);
    row.round_times_us.push_back(std::ranges::find(summary.variants, variant, &VariantSummary::variant)->time_us);
    for (const std::string& doubt : result.doubts) ++doubts[doubt];
  }
  for (const std::vector<double>& times : of_case) row.times_us.push_back(trimmed_mean(times));
  for (const auto& [doubt, count] : doubts) {
    if (2 * count >= rounds.size()) row.doubts.push_back(doubt);
  }
  return row;
}

// The judging of a round in which one variant has failed. The others keep the results that stand.
Judging with_other_variants(Judging failure, const BoardsOf& boards) {
  const Record& record = boards.record;
  Entry& entry = failure.entry;
  const TeamHistory history = record.history(entry.team, entry.operator_name);
  const JudgingSummary* standing = standing_judging(history, entry.device, record.rules(), boards.until);
  if (standing == nullptr || standing->fingerprint != entry.fingerprint) return failure;
  const Entry earlier = record.entry(*standing);
  for (VariantResult& variant : entry.variants) {
    if (!variant.left_out) continue;
    variant = *earlier.find(variant.variant);
    variant.seed = earlier.seed_of(variant);
  }
  entry.status = overall_status(entry.variants);
  return failure;
}

RoundsOutcome remeasure_board(const BoardsOf& boards, const Board& board, Rules rules, Device& device,
                              Observer& observer, const std::function<bool()>& gives_way) {
  const Record& record = boards.record;
  const RulesHashes hashes(rules, device);
  Remeasurement remeasurement{board.device, board.operator_name, board.variant, device.time().timestamp()};
  std::vector<const Placing*> rows;
  std::vector<Submission> field;
  for (const Placing* row : close_rows_of(board, device.backend(), remeasurement.measured_at)) {
    const TeamHistory history = record.history(row->team, board.operator_name);
    const JudgingSummary* standing = standing_judging(history, board.device, record.rules(), boards.until);
    if (standing == nullptr || standing->judged_at != row->judged_at ||
        standing->conditions != hashes.conditions(row->team))
      continue;
    try {
      field.push_back(kept_submission(record.path(), standing->submission, rules.contest->limits.source_size));
      rows.push_back(row);
    } catch (const LostCopy& loss) {
      observer.warn(std::string(loss.what()) + ", so that entry is not measured again");
    }
  }
  if (field.size() < 2) return RoundsOutcome::done;

  observer.note(fmt::format("{} entries are close in {} {}; measuring them again in alternation", field.size(),
                            board.operator_name, board.variant));
  rules.options.only_variants = {board.variant};
  const std::vector<RoundsOfSubmission> rounds = measure_in_rounds(field, rules, device, observer, gives_way);
  if (rounds.empty()) return RoundsOutcome::gave_way;
  RoundsOutcome outcome = RoundsOutcome::done;
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    const std::optional<Judging>& failure = rounds[i].failure;
    if (!failure) {
      remeasurement.rows.push_back(row_from(*rows[i], rounds[i].entries, board.variant));
    } else if (is_result(failure->entry.status.verdict)) {
      record.add(with_other_variants(*failure, boards));
      observer.finished(*failure);
    } else {
      outcome = RoundsOutcome::judge_failed;
    }
  }
  if (outcome == RoundsOutcome::done) record.add(remeasurement);
  return outcome;
}

}  // namespace

bool has_new_close_entries(const Board& board, const std::string& now) {
  return !board.outdated && contains(backend_names(), board.backend) &&
         !close_rows_of(board, backend_named(board.backend), now).empty();
}

RoundsOutcome remeasure_close_entries(const BoardsOf& boards, const std::vector<Rules>& operators, Device& device,
                                      Observer& observer, const std::function<bool()>& gives_way) {
  const auto boards_to_remeasure = [&] {
    std::vector<Board> all = leaderboard_of(boards.standing(), boards.record.rules()).boards;
    std::erase_if(all, [&](const Board& board) {
      return board.device != device.model() || !has_new_close_entries(board, device.time().timestamp());
    });
    return all;
  };
  if (boards_to_remeasure().empty()) return RoundsOutcome::done;
  Descriptor turn;
  while (
      !(turn = boards.record.claim({"close entries", device.model()}, !gives_way))) {  // another process is at it
    if (gives_way()) return RoundsOutcome::gave_way;
    system_time().sleep(Seconds{0.1});
  }
  RoundsOutcome worst = RoundsOutcome::done;
  for (const Board& board : boards_to_remeasure()) {
    for (const Rules& rules : operators) {
      if (worst != RoundsOutcome::gave_way && rules.op().name == board.operator_name &&
          rules.options.wants(board.variant))
        worst = std::max(worst, remeasure_board(boards, board, rules, device, observer, gives_way));
    }
  }
  return worst;
}

RoundsOutcome remeasure_on_model(const ContestFolder& folder, const std::vector<Rules>& operators, DevicePool& pool,
                                 Device& first, Observer& observer, const std::function<bool()>& gives_way) {
  const std::string freeze = frozen_at(folder.path(), folder.rules().times, first.time().timestamp());
  const auto remeasure_on = [&](Device& device) {
    RoundsOutcome worst = RoundsOutcome::done;
    for (const std::string& until : std::set<std::string>{"", freeze}) {
      const BoardsOf boards{folder.record(), [&] { return folder.standing(until); }, until};
      if (worst != RoundsOutcome::gave_way)
        worst = std::max(worst, remeasure_close_entries(boards, operators, device, observer, gives_way));
    }
    return worst;
  };
  try {
    return remeasure_on(first);
  } catch (const Unavailable&) {
    for (Device* other : pool.all(first.backend())) {
      if (other != &first && other->model() == first.model()) return remeasure_on(*other);
    }
    throw;
  }
}

}  // namespace opjudge
