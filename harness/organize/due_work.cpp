// The steps that every workload over a record takes.
#include "harness/organize/due_work.hpp"

namespace opjudge {

Demand demand_on(const Device& device, const RulesHashes& hashes, const std::string& team) {
  return {.backend = device.backend().name,
          .device = device.model(),
          .rules = hashes.rules(),
          .conditions = hashes.conditions(team),
          .fingerprint = [&hashes](const SubmissionRecord& one) { return hashes.fingerprint(one); }};
}

TeamHistory reference_history(const Record& record, const Operator& op, const Device& device) {
  TeamHistory history = record.history(std::string(reference_team), op.name);
  SubmissionRecord current = reference_submission(op, device).record;
  const SubmissionRecord* latest = history.latest_for(device.backend().name);
  if (latest == nullptr || !same_source(latest->source, current.source)) {
    current.submitted_at = later_than(history.submissions.empty() ? "" : history.submissions.back().submitted_at,
                                      device.time().timestamp());
    history.submissions.push_back(std::move(current));
  }
  return history;
}

std::shared_ptr<const Entry> standing_reference(const Record& record, const Operator& op,
                                                const std::string& model) {
  const TeamHistory history = record.history(std::string(reference_team), op.name);
  const JudgingSummary* standing = standing_judging(history, model, record.rules());
  return standing != nullptr ? std::make_shared<const Entry>(record.entry(standing->file)) : nullptr;
}

void note_drift_of(const Entry& entry, const Record& record, bool due_again) {
  const TeamHistory history = record.history(entry.team, entry.operator_name);
  const auto judging =
      std::find_if(history.judgings.rbegin(), history.judgings.rend(), [&](const JudgingSummary& one) {
        return one.device == entry.device && one.seed == entry.seed && one.submission.id() == entry.submission;
      });
  if (judging != history.judgings.rend()) record.note_drift(*judging, due_again);
}

}  // namespace opjudge
