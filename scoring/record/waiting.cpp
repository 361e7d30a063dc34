// What is due as far as a results folder can tell with no device at hand.
#include "scoring/record/waiting.hpp"

#include <ranges>
#include <set>

#include "base/file_lock.hpp"
#include "base/serialize.hpp"
#include "scoring/record/paths.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge {

std::vector<BackendInUse> read_backends_in_use(const fs::path& results) {
  std::vector<BackendInUse> in_use;
  if (fs::exists(results / record_path::devices)) read_value(load_yaml(results / record_path::devices), in_use);
  return in_use;
}

void write_backend_in_use(const fs::path& results, const BackendInUse& in_use) {
  const Descriptor turn = lock_file(results / record_path::locks / "devices");
  std::vector<BackendInUse> all = read_backends_in_use(results);
  const auto known = std::ranges::find(all, in_use.backend, &BackendInUse::backend);
  if (known != all.end() && known->models == in_use.models) return;
  if (known != all.end()) all.erase(known);
  all.push_back(in_use);
  write_durably(results / record_path::devices, to_yaml(document_of(all)));
  note_change_of_all(results);
}

RecordedRequirements::RecordedRequirements(const RecordReader& record, const StoredRules& rules)
    : record_(record), rules_(rules), in_use_(read_backends_in_use(record.path())) {}

const TeamHistory& RecordedRequirements::reference_history(const std::string& operator_name) const {
  const std::scoped_lock lock(mutex_);
  if (!reference_histories_.contains(operator_name))
    reference_histories_[operator_name] = record_.history(std::string(reference_team), operator_name);
  return reference_histories_.at(operator_name);
}

const JudgingSummary* RecordedRequirements::current_reference(const std::string& operator_name,
                                                              const std::string& model) const {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = references_.try_emplace({operator_name, model});
  if (is_new) {
    const JudgingSummary* standing = standing_judging(reference_history(operator_name), model, rules_);
    known->second = standing != nullptr && rules_.sets_conditions_of(*standing) ? standing : nullptr;
  }
  return known->second;
}

// The reference is the first to be judged again when the checks or the method change.
bool RecordedRequirements::is_current(const JudgingSummary& judging) const {
  if (!rules_.sets_conditions_of(judging)) return false;
  const JudgingSummary* reference = current_reference(judging.submission.operator_name, judging.device);
  if (reference == nullptr || !judging.had_device) return true;
  if (judging.rules != reference->rules) return false;
  if (!judging.checks.empty()) return reference->checks.empty() || judging.checks == reference->checks;
  // Release 0.1.0 did not name its checks. They are today's if the reference had today's conditions under it too.
  return std::ranges::any_of(
      reference_history(judging.submission.operator_name).judgings,
      [&](const JudgingSummary& one) { return one.checks.empty() && one.conditions == reference->conditions; });
}

Requirements RecordedRequirements::requirements_on(const std::string& backend, const std::string& model,
                                                   const TeamHistory& history) const {
  constexpr const char* unknown = "unknown";  // which no hash equals
  Requirements required{.backend = backend, .device = model, .rules = unknown, .conditions = unknown};
  const std::string contest_rules = rules_.ranking.contest_rules(history.operator_name, backend);
  for (const JudgingSummary& judging : history.judgings) {
    if (judging.device != model) continue;
    if (judging.contest_rules == contest_rules) required.rules = judging.rules;
    // A failure of the judge's under a new release must not make the results from before it look outdated.
    if (is_current(judging) && (is_result(judging.status.verdict) || required.conditions == unknown))
      required.conditions = judging.conditions;
  }
  return required;
}

Strings RecordedRequirements::models_in_use(const std::string& backend) const {
  const auto found = std::ranges::find(in_use_, backend, &BackendInUse::backend);
  return found != in_use_.end() ? found->models : Strings{};
}

Strings RecordedRequirements::models_seen(const std::string& backend, const TeamHistory& history) const {
  Strings models = history.models_of(backend);
  for (std::string& model : reference_history(history.operator_name).models_of(backend)) {
    if (!contains(models, model)) models.push_back(std::move(model));
  }
  return models;
}

// Every model that is in use must judge. Where those are not known, any that the folder has seen will do.
std::vector<DueOnDevice> RecordedRequirements::ask_on(const std::string& backend, const TeamHistory& history,
                                                      const Question& question) const {
  std::vector<DueOnDevice> due;
  const auto add = [&](const std::vector<DueSubmission>& more, const std::string& model) {
    for (const DueSubmission& one : more) due.push_back({one, backend, model});
  };
  const Strings in_use = models_in_use(backend);
  for (const std::string& model : in_use) add(question(requirements_on(backend, model, history)), model);
  if (!in_use.empty()) return due;

  for (const std::string& model : models_seen(backend, history)) {
    const std::vector<DueSubmission> on_model = question(requirements_on(backend, model, history));
    if (on_model.empty()) return {};
    if (due.empty()) add(on_model, model);
  }
  return due;
}

std::vector<DueOnDevice> RecordedRequirements::ask_on_all_backends(const TeamHistory& history,
                                                                   const Question& question) const {
  if (rules_.ranking.find(history.operator_name) == nullptr) return {};
  std::vector<DueOnDevice> due;
  Strings with_device;
  Strings without_device;
  for (const std::string& backend : rules_.backends) {
    if (!history.has_submission_for(backend)) continue;
    const bool has_device = !models_in_use(backend).empty() || !models_seen(backend, history).empty();
    (has_device ? with_device : without_device).push_back(backend);
    if (has_device) std::ranges::move(ask_on(backend, history, question), std::back_inserter(due));
  }
  // One that fits no known device waits for a machine to judge it, or to note that it cannot.
  std::set<const SubmissionRecord*> listed;
  for (const std::string& backend : without_device) {
    for (const DueSubmission& one : question(requirements_on(backend, "", history))) {
      const Strings& fitting = one.submission->backends;
      if (std::ranges::find_first_of(fitting, with_device) != fitting.end()) continue;
      if (!std::ranges::all_of(history.judgings_of(*one.submission), &JudgingSummary::has_judge_error)) continue;
      const auto first_choice = std::ranges::find_first_of(fitting, without_device);
      if (listed.insert(one.submission).second) due.push_back({one, *first_choice, ""});
    }
  }
  return due;
}

std::vector<DueOnDevice> RecordedRequirements::due_for_board(const TeamHistory& history,
                                                             const std::string& until) const {
  return ask_on_all_backends(history, [&](const Requirements& required) {
    return opjudge::due_for_board(history, required, rules_, until);
  });
}

std::vector<DueOnDevice> RecordedRequirements::due_submissions(const TeamHistory& history) const {
  return ask_on_all_backends(
      history, [&](const Requirements& required) { return opjudge::due_submissions(history, required, rules_); });
}

std::vector<DueOnDevice> RecordedRequirements::due_tests(const TeamHistory& history) const {
  return ask_on_all_backends(
      history, [&](const Requirements& required) { return opjudge::due_tests(history, required.backend); });
}

}  // namespace opjudge
