// Judges what is due in a record, on every usable device.
#include "harness/organize/batch.hpp"

#include <fmt/format.h>

#include "harness/organize/record_workload.hpp"

namespace opjudge {
namespace {

using Causes = std::map<std::string, std::string>;  // why a back end is not usable, by its name

// Calls `use` with the workload of each back end that has submissions and is usable.
Causes for_each_backend(const Batch& batch, const std::vector<Participant>& participants,
                        const std::function<void(RecordWorkload&)>& use) {
  Causes causes;
  for (const Backend* backend : batch.backends) {
    if (std::ranges::none_of(participants,
                             [&](const Participant& one) { return contains(one.backends, backend->name); }))
      continue;
    std::optional<RecordWorkload> workload;
    try {
      workload.emplace(batch, *backend, participants);
    } catch (const Unavailable& cause) {
      causes[backend->name] = cause.what();
      continue;
    }
    use(*workload);
  }
  return causes;
}

struct Skipped {
  const Participant* participant;
  std::string backend;
};

// A file that another back end has judged, through a mapping header, is not skipped.
std::vector<Skipped> find_skipped(const Batch& batch, const std::vector<Participant>& participants,
                                  const Causes& causes, Observer& observer) {
  std::vector<Skipped> skipped;
  std::map<std::string, int> counts;
  for (const Participant& participant : participants) {
    std::set<std::string> taken;
    for (const bool usable : {true, false}) {
      for (const Backend* backend : batch.backends) {
        const auto cause = causes.find(backend->name);
        if ((cause == causes.end()) != usable || !contains(participant.backends, backend->name)) continue;
        const SourceFacts& source = participant.history.latest_for(backend->name)->source;
        if (!taken.insert(source.digest + source.file).second || usable) continue;
        skipped.push_back({&participant, backend->name});
        ++counts[cause->second];
      }
    }
  }
  for (const auto& [cause, count] : counts)
    observer.note(fmt::format("skipped {} {}: {}", count, count == 1 ? "entry" : "entries", cause));
  return skipped;
}

}  // namespace

bool BatchResult::all_skipped() const {
  return std::ranges::all_of(verdicts, [](Verdict verdict) { return verdict == Verdict::skipped; });
}

BatchResult run_batch(const Batch& batch, const std::vector<Participant>& participants, Observer& observer) {
  BatchResult result;
  const Causes causes =
      for_each_backend(batch, participants, [&](RecordWorkload& workload) { workload.run(result, observer); });
  for (const auto& [participant, backend] : find_skipped(batch, participants, causes, observer)) {
    result.verdicts.push_back(Verdict::skipped);
    // That there was no device is recorded once, and only where there is nothing else.
    const TeamHistory& history = participant->history;
    const SubmissionRecord& latest = *history.latest_for(backend);
    if (std::ranges::none_of(history.judgings, [&, &backend = backend](const JudgingSummary& one) {
          return one.backend() == backend && (one.had_device || is_judging_of(one, latest));
        }))
      batch.record.add(
          {entry_without_device({latest}, *participant->rules, backend_named(backend), causes.at(backend))});
  }
  return result;
}

BatchPlan plan_batch(const Batch& batch, const std::vector<Participant>& participants, Observer& observer) {
  BatchPlan plan;
  const Causes causes =
      for_each_backend(batch, participants, [&](const RecordWorkload& workload) { workload.add_to(plan); });
  find_skipped(batch, participants, causes, observer);
  return plan;
}

}  // namespace opjudge
