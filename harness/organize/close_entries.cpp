// Measures a board's close entries again.
#include "harness/organize/close_entries.hpp"

#include <fmt/format.h>

#include <map>

#include "harness/organize/kept_files.hpp"
#include "harness/schedule/rounds.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge {
namespace {

// Empty if none of them is new.
std::vector<const Placing*> close_rows_of(const Board& board, const Backend& backend) {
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
  const auto is_new = [&](const Placing* row) { return row->rounds == 1 && row->judged_at > board.remeasured_at; };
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
Judging with_other_variants(Judging failure, const Record& record) {
  Entry& entry = failure.entry;
  const TeamHistory history = record.history(entry.team, entry.operator_name);
  const JudgingSummary* standing = standing_judging(history, entry.device, record.rules());
  if (standing == nullptr || standing->fingerprint != entry.fingerprint) return failure;
  const Entry earlier = record.entry(standing->file);
  for (VariantResult& variant : entry.variants) {
    if (!variant.left_out) continue;
    variant = *earlier.find(variant.variant);
    variant.seed = earlier.seed_of(variant);
  }
  entry.ruling = overall_ruling(entry.variants);
  return failure;
}

bool remeasure_board(const Record& record, const Board& board, Rules rules, Device& device, Observer& observer) {
  const RulesHashes hashes(rules, device);
  std::vector<const Placing*> rows;
  std::vector<Submission> field;
  Remeasurement remeasurement{board.device, board.operator_name, board.variant, board.remeasured_at};
  for (const Placing* row : close_rows_of(board, device.backend())) {
    const TeamHistory history = record.history(row->team, board.operator_name);
    const JudgingSummary* standing = standing_judging(history, board.device, record.rules());
    if (standing == nullptr || standing->judged_at != row->judged_at ||
        standing->conditions != hashes.conditions(row->team))
      continue;
    try {
      field.push_back(kept_submission(record.path(), standing->submission, rules.contest->limits.source_size));
      rows.push_back(row);
      remeasurement.measured_at = std::max(remeasurement.measured_at, row->judged_at);
    } catch (const InputError& loss) {
      observer.warn(std::string(loss.what()) + ", so that entry is not measured again");
    }
  }
  if (field.size() < 2) return true;

  observer.note(fmt::format("{} entries are close in {} {}; measuring them again in alternation", field.size(),
                            board.operator_name, board.variant));
  remeasurement.measured_at = later_than(remeasurement.measured_at, device.time().timestamp());
  rules.options.only_variants = {board.variant};
  const std::vector<RoundsOfSubmission> rounds = measure_in_rounds(field, rules, device, observer);
  bool sound = true;
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    const std::optional<Judging>& failure = rounds[i].failure;
    if (!failure) {
      remeasurement.rows.push_back(row_from(*rows[i], rounds[i].entries, board.variant));
    } else if (is_result(failure->entry.ruling.verdict)) {
      record.add(with_other_variants(*failure, record));
      observer.finished(*failure);
    } else {
      sound = false;
    }
  }
  if (sound) record.add(remeasurement);
  return sound;
}

}  // namespace

bool has_new_close_entries(const Board& board) {
  return !board.outdated && contains(backend_names(), board.backend) &&
         !close_rows_of(board, backend_named(board.backend)).empty();
}

bool remeasure_close_entries(const Record& record, const std::vector<Rules>& operators, Device& device,
                             Observer& observer) {
  const auto boards_to_remeasure = [&] {
    const StandingEntries standing = read_standing(record, record.rules());
    std::vector<Board> boards =
        rank_entries(standing.entries, record.rules().ranking, standing.remeasurements).boards;
    std::erase_if(boards, [&](const Board& board) {
      return board.device != device.model() || !has_new_close_entries(board);
    });
    return boards;
  };
  if (boards_to_remeasure().empty()) return true;
  const Descriptor turn = record.claim(device.model(), "", "", true);  // another process may be at it
  bool sound = true;
  for (const Board& board : boards_to_remeasure()) {
    for (const Rules& rules : operators) {
      if (rules.op().name == board.operator_name && rules.options.wants(board.variant))
        sound &= remeasure_board(record, board, rules, device, observer);
    }
  }
  return sound;
}

}  // namespace opjudge
