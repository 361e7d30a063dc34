// Finds the entries of a merged record that were timed on a machine of another speed than its reference.
#include "harness/results/mixed_speeds.hpp"

#include "harness/backends/backend.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge {
namespace {

bool is_of_another_speed(const JudgingSummary& judging, const JudgingSummary& reference) {
  const Backend& backend = backend_named(judging.backend());
  return std::ranges::any_of(judging.variants, [&](const VariantSummary& variant) {
    const auto standing = std::ranges::find(reference.variants, variant.variant, &VariantSummary::variant);
    return standing != reference.variants.end() &&
           backend.spoils_ranks(Microseconds{standing->time_us}, Microseconds{variant.reference_us});
  });
}

}  // namespace

std::size_t ask_to_rejudge_other_speeds(const Record& record) {
  std::map<std::string, TeamHistory> references;  // by operator
  std::vector<JudgingSummary> outdated;
  record.for_each_history([&](const StoredHistory& history) {
    // A grade is against the times of its own judging.
    if (history.team == reference_team || record.rules().is_assignment(history.operator_name)) return;
    const auto [references_history, is_new] = references.try_emplace(history.operator_name);
    if (is_new) references_history->second = record.history(std::string(reference_team), history.operator_name);
    for (const std::string& device : history.devices()) {
      const JudgingSummary* judging = standing_judging(history, device, record.rules());
      const JudgingSummary* reference = standing_judging(references_history->second, device, record.rules());
      if (judging != nullptr && reference != nullptr && judging->rules == reference->rules &&
          is_of_another_speed(*judging, *reference))
        outdated.push_back(*judging);
    }
  });
  for (const JudgingSummary& judging : outdated) record.ask_for_rejudging(judging);
  return outdated.size();
}

}  // namespace opjudge
