// Under `keep: best`, measures a new version against the kept one.
#include "harness/queue/challenge.hpp"

#include "harness/queue/scheduler/rounds.hpp"
#include "harness/results/kept_files.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge {
namespace {

// A team may try any number of times, and an equal version wins one series of rounds now and then. So a narrow win
// must be repeated.
constexpr int wins_needed = 3;
constexpr double plain_speedup = 1.5;

// In every variant, and not because the host was busy.
bool is_plainly_slower(const Entry& entry, const JudgingSummary& kept, const Backend& backend) {
  const JudgingSummary own = summarize(entry);
  for (std::size_t i = 0; i < own.variants.size(); ++i) {
    const double time = own.variants[i].time_us;
    const double kept_time = kept.variants.at(i).time_us;
    if (time > 0 &&
        (kept_time == 0 || !entry.variants[i].doubts.empty() || are_close({kept_time}, {time}, backend)))
      return false;
  }
  return true;
}

}  // namespace

void challenge_kept_version(const Record& record, const Assignment& assignment, JudgeResult& result, Device& device,
                            Observer& observer) {
  Entry& entry = result.entry;
  if (record.rules().keep != Keep::best || assignment.submission.is_reference || !entry.status.accepted()) return;
  const TeamHistory history = record.history(entry.team, entry.operator_name);
  const JudgingSummary* kept = standing_judging(history, entry.device, record.rules());
  if (kept == nullptr || !kept->status.accepted() || kept->conditions != entry.conditions ||
      kept->submission.submitted_at == entry.submitted_at)
    return;
  Challenge challenge{.kept = kept->submission.submitted_at};
  if (same_source(kept->submission.source, entry.source) || is_plainly_slower(entry, *kept, device.backend())) {
    entry.challenge = challenge;
    return;
  }

  std::vector<Submission> field{assignment.submission};
  field.front().program = result.program;
  try {
    field.push_back(kept_submission(record.path(), kept->submission, assignment.rules.contest->limits.source_size));
  } catch (const LostCopy&) {
    return;  // with its copy lost, the two judgings' times decide
  }
  for (int wins = 0; wins < wins_needed; ++wins) {
    const std::vector<RoundsOfSubmission> rounds = measure_in_rounds(field, assignment.rules, device, observer);
    if (const std::optional<Judging>& failure = rounds[0].failure) {
      static_cast<Judging&>(result) = *failure;
      return;
    }
    const std::optional<Judging>& failure_of_kept = rounds[1].failure;
    if (failure_of_kept && !is_result(failure_of_kept->entry.status.verdict)) return;
    challenge.rounds += rounds[0].entries.size();
    challenge.speedup = failure_of_kept ? 0 : rounds[0].score.score / rounds[1].score.score;
    challenge.won = failure_of_kept || find_ties({rounds[0].score, rounds[1].score}).back().leader == 1;
    if (!challenge.won || failure_of_kept || challenge.speedup > plain_speedup) break;
  }
  entry.challenge = challenge;
}

}  // namespace opjudge
