// What is due in a history on a device that is at hand.
#include "harness/queue/due_on_device.hpp"

#include "base/moment.hpp"

namespace opjudge {

DeviceRequirements::DeviceRequirements(const Rules& rules, const Device& device)
    : rules_(rules), device_(device), hashes_(rules, device) {}

TeamHistory DeviceRequirements::with_todays_reference(TeamHistory history) const {
  SubmissionRecord current = reference_submission(rules_.op(), device_).record;
  const SubmissionRecord* latest = history.latest_for(device_.backend().name);
  if (latest != nullptr && same_source(latest->source, current.source)) return history;
  current.submitted_at =
      later_than(history.submissions.empty() ? "" : history.submissions.back().order(), device_.time().timestamp());
  history.submissions.push_back(std::move(current));
  return history;
}

std::vector<DueSubmission> DeviceRequirements::due_in(const TeamHistory& history, bool is_test,
                                                      const StoredRules& rules) const {
  if (is_test) return due_tests(history, device_.backend().name);
  const Requirements required{
      .backend = device_.backend().name,
      .device = device_.model(),
      .rules = hashes_.rules(),
      .conditions = hashes_.conditions(history.team),
      .fingerprint = [this](const SubmissionRecord& one) { return hashes_.fingerprint(one); },
      .seed = rules_.options.seed,
      .variants = rules_.options.only_variants};
  return due_submissions(history, required, rules);
}

}  // namespace opjudge
