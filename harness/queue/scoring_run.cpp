// One run of the driver for `score` or `rejudge`.
#include "harness/queue/scoring_run.hpp"

#include <fmt/format.h>

#include <ranges>

#include "harness/queue/driver.hpp"
#include "harness/queue/local_workers.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge {
namespace {

Strings backends_with_submission(const TeamHistory& history, Strings backends) {
  std::erase_if(backends, [&](const std::string& backend) { return history.latest_for(backend) == nullptr; });
  return backends;
}

// Nothing is asked for that this run could not judge, since it would then keep `export` waiting.
std::function<bool(const JudgingSummary&)> judged_by(Workers& workers, const Strings& backends) {
  return [&workers, backends](const JudgingSummary& judging) {
    return contains(backends, judging.backend()) && workers.judges_on(judging.backend(), judging.device);
  };
}

void ask_for_rejudging(const Record& record, const std::set<HistoryKey>& histories, const RejudgingRequest& request,
                       const Strings& backends, Workers& workers) {
  std::map<std::string, Strings> entered;  // by operator
  const auto ask = [&](const TeamHistory& history, const Strings& on) {
    for (const JudgingSummary* judging : judgings_to_ask_for(history, request, judged_by(workers, on)))
      record.ask_for_rejudging(*judging);
  };
  for (const auto& [entry, is_test] : histories) {
    if (is_test) continue;
    const TeamHistory history = record.history(entry.team, entry.operator_name);
    const Strings own = backends_with_submission(history, backends);
    ask(history, own);
    std::ranges::copy(own, std::back_inserter(entered[entry.operator_name]));
  }
  if (!request.reference_too) return;
  for (const auto& [name, on] : entered) ask(record.history(std::string(reference_team), name), on);
}

// Counts the files that no usable back end takes. One that another has judged, through a mapping header, is not
// among them.
class SkippedFiles {
 public:
  void add(const TeamHistory& history, const Strings& backends, Workers& workers) {
    std::set<std::string> counted;
    for (const std::string& backend : backends) {
      if (workers.obstacle(backend).empty()) counted.insert(source_key(history.latest_for(backend)->source));
    }
    for (const std::string& backend : backends) {
      if (counted.insert(source_key(history.latest_for(backend)->source)).second)
        ++by_cause_[workers.obstacle(backend)];
    }
  }

  // Returns how many there are.
  std::size_t report(Observer& observer) const {
    std::size_t total = 0;
    for (const auto& [cause, count] : by_cause_) {
      observer.note(fmt::format("skipped {}: {}", counted(count, "entry", "entries"), cause));
      total += count;
    }
    return total;
  }

 private:
  std::map<std::string, std::size_t> by_cause_;
};

// On each device, the verdict of this run's last judging, or else of the one that stands.
void add_verdicts(const TeamHistory& history, std::size_t judgings_before, const StoredRules& rules,
                  const std::function<bool(const JudgingSummary&)>& is_wanted, RunSummary& summary) {
  std::map<std::string, const JudgingSummary*> new_judgings;  // by device
  for (const JudgingSummary& judging : history.judgings | std::views::drop(judgings_before))
    new_judgings[judging.device] = &judging;
  for (const std::string& device : history.devices()) {
    const bool is_new = new_judgings.contains(device);
    const JudgingSummary* shown = is_new ? new_judgings.at(device) : standing_judging(history, device, rules);
    if (shown == nullptr || !is_wanted(*shown)) continue;
    summary.verdicts.push_back(shown->status.verdict);
    if (is_new && shown->had_device) ++summary.judged;
  }
}

struct NoEvents final : WorkerEvents {
  void note_end(EndedTry /*ended_try*/) override {}
  void note_progress(const DueJudging& /*due*/, double /*progress*/) override {}
  void note_change(const HistoryKey& /*history*/) override {}
};

}  // namespace

std::vector<const JudgingSummary*> judgings_to_ask_for(
    const TeamHistory& history, const RejudgingRequest& request,
    const std::function<bool(const JudgingSummary&)>& is_wanted) {
  std::vector<const JudgingSummary*> found;
  std::set<std::string> devices;
  for (const JudgingSummary& judging : std::views::reverse(history.judgings)) {
    const bool is_covered = request.before.empty() || judging.judged_at < request.before;
    if (is_covered && devices.insert(judging.device).second && judging.had_device && !judging.asked_again &&
        is_wanted(judging))
      found.push_back(&judging);
  }
  return found;
}

bool RunSummary::all_skipped() const {
  return std::ranges::all_of(verdicts, [](Verdict verdict) { return verdict == Verdict::skipped; });
}

RunSummary judge_what_is_due(const FolderPointer& folder, const DriverSettings& settings,
                             const std::optional<RejudgingRequest>& request, Observer& observer) {
  const Record& record = folder->record();
  const Strings backends = settings.backends_of(folder->contest());
  std::map<EntryKey, std::size_t> judgings_before;
  for (const auto& [entry, is_test] : settings.histories.value()) {
    if (!is_test) judgings_before[entry] = record.history(entry.team, entry.operator_name).judgings.size();
  }

  Driver driver(folder, settings, observer);
  if (request) ask_for_rejudging(record, *settings.histories, *request, backends, driver.workers());
  RunSummary summary{.judge_failed = !driver.run_to_end()};

  SkippedFiles skipped;
  for (const auto& [entry, before] : judgings_before) {
    const StoredHistory history = record.history(entry.team, entry.operator_name);
    const Strings own = backends_with_submission(history, backends);
    add_verdicts(history, before, record.rules(), judged_by(driver.workers(), own), summary);
    skipped.add(history, own, driver.workers());
    summary.judge_failed |= !history.lost_submissions.empty();
  }
  summary.verdicts.insert(summary.verdicts.end(), skipped.report(observer), Verdict::skipped);
  return summary;
}

RunPlan plan_what_is_due(const FolderPointer& folder, const DriverSettings& settings,
                         const std::optional<RejudgingRequest>& request, std::vector<TeamHistory> histories,
                         Observer& observer) {
  NoEvents no_events;
  LocalWorkers workers(settings, no_events, observer);
  workers.set_folder(folder);
  const RecordedRequirements recorded(folder->record(), folder->rules());
  RunPlan plan;
  // Returns on how many models something is due.
  const auto add = [&](TeamHistory& history, const std::string& backend, bool is_asked_for) {
    for (JudgingSummary& judging : history.judgings)
      judging.asked_again |= is_asked_for && (request->before.empty() || judging.judged_at < request->before);
    std::set<std::string> models;
    for (DueJudging& due : workers.due_in(history, false, {backend}, recorded)) {
      if (!due.model.empty() && models.insert(due.model).second) plan.due.push_back(std::move(due));
    }
    return models.size();
  };
  const Strings backends = settings.backends_of(folder->contest());
  for (const std::string& backend : backends) {
    std::set<std::string> operators;
    for (TeamHistory& history : histories) {
      if (history.latest_for(backend) == nullptr) continue;
      if (operators.insert(history.operator_name).second) {
        TeamHistory of_reference = folder->record().history(std::string(reference_team), history.operator_name);
        add(of_reference, backend, request && request->reference_too);
      }
      plan.unchanged += workers.count_models(backend) - add(history, backend, request.has_value());
    }
  }
  SkippedFiles skipped;
  for (const TeamHistory& history : histories)
    skipped.add(history, backends_with_submission(history, backends), workers);
  skipped.report(observer);
  plan.estimate = workers.estimate_all(plan.due);
  return plan;
}

}  // namespace opjudge
