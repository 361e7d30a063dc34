// Makes sure that no waiting judging could change what stands.
#include "harness/queue/settled.hpp"

#include <fmt/format.h>

#include "harness/queue/close_entries.hpp"
#include "harness/results/results.hpp"
#include "harness/sandbox/launcher.hpp"
#include "harness/sandbox/layers.hpp"
#include "scoring/reports/reports.hpp"

namespace opjudge {
namespace {

std::string remedy_for(const fs::path& results) {
  return fmt::format(
      "`opjudge rejudge {0} --due` judges what is due, and so does `opjudge serve {0}` while it runs",
      results.string());
}

// Otherwise it is a model that the folder has left behind, and no judge will ever come to it.
bool is_in_use(const Board& board, const fs::path& results) {
  return std::ranges::any_of(read_backends_in_use(results), [&](const BackendInUse& in_use) {
    return in_use.backend == board.backend && (in_use.models.empty() || contains(in_use.models, board.device));
  });
}

// Returns whether it was measured.
bool remeasure_here(const Board& board, const ContestFolder& folder, DevicePool& pool, Observer& observer) {
  const bool may_judge = !folder.contest().limits.confined || is_confined(available_layers());
  Device* model = may_judge ? pool.of_model(backend_named(board.backend), board.device) : nullptr;
  if (model == nullptr && !is_in_use(board, folder.path())) return false;
  const Rules rules{
      &folder.contest(), folder.contest().find(board.operator_name), {.only_variants = {board.variant}}};
  if (model == nullptr || remeasure_on_model(folder, {rules}, pool, *model, observer) != RoundsOutcome::done)
    throw Unavailable(
        fmt::format("nothing was written, since the close entries of {} {} have yet to be measured again on {}. {}",
                    board.operator_name, board.variant, board.device, remedy_for(folder.path())));
  return true;
}

}  // namespace

void require_nothing_waiting(const StandingEntries& standing, const fs::path& results, const ResultScope& scope) {
  if (!standing.lost_submissions.empty())
    throw Unavailable("nothing was written, since a submission is damaged: " + standing.lost_submissions.front() +
                      ". Restore that file from a backup, or delete it to go on without the submission");
  const auto is_skipped = [](const Entry& entry) { return entry.status.verdict == Verdict::skipped; };
  if (!standing.entries.empty() && std::ranges::all_of(standing.entries, is_skipped))
    throw Unavailable(fmt::format("nothing was written, since no device could be used: {} {}",
                                  standing.entries.front().status.reason, remedy_for(results)));
  std::vector<WaitingEntry> waiting = standing.waiting;
  std::erase_if(waiting, [&](const WaitingEntry& one) { return !scope.covers(one.operator_name, one.backend); });
  if (!waiting.empty())
    throw Unavailable(
        fmt::format("nothing was written, since {}. {}", describe_waiting(waiting), remedy_for(results)));
}

StandingEntries settled_standing(const ContestFolder& folder, const ResultScope& scope, DevicePool& pool,
                                 Observer& observer, const HistoryVisitor& also) {
  StandingEntries standing = read_standing(folder.record(), folder.rules(), "", also);
  require_nothing_waiting(standing, folder.path(), scope);
  bool has_measured = false;
  for (const Board& board : leaderboard_of(standing, folder.rules()).boards) {
    if (scope.covers(board.operator_name, board.backend) && folder.contest().find(board.operator_name) != nullptr &&
        has_new_close_entries(board, folder.record().time().timestamp()))
      has_measured |= remeasure_here(board, folder, pool, observer);
  }
  if (!has_measured) return standing;
  Observer nobody;
  publish(open_record(folder.record(), read_stored_rules(folder.path()).value_or(folder.rules())), nobody);
  standing = read_standing(folder.record(), folder.rules(), "", also);
  require_nothing_waiting(standing, folder.path(), scope);
  return standing;
}

}  // namespace opjudge
