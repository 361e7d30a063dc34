// Judges what is due in a tree.
#include "harness/batch/score_tree.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/batch/scheduler.hpp"

namespace opjudge {
namespace {

using Causes = std::map<std::string, std::string>;  // why a back end is not usable

std::vector<Agenda> make_agendas(const Batch& batch, const StoredEntries& stored, Causes& causes,
                                 Observer& observer) {
  for (const std::string& complaint : stored.complaints)
    observer.warn(complaint + "; this entry is damaged, and will be judged again");
  std::vector<Agenda> agendas;
  for (const std::string& backend : batch.backends) {
    if (std::ranges::all_of(batch.submissions,
                            [&](const Submission& one) { return one.candidates(backend).empty(); }))
      continue;
    try {
      agendas.push_back(make_agenda(batch, backend, stored.entries));
    } catch (const Unavailable& cause) {
      causes[backend] = cause.what();
    }
  }
  return agendas;
}

// A file that another back end has judged, through a mapping header, is not skipped.
std::vector<Entry> skipped_entries(const Batch& batch, const Causes& causes, Observer& observer) {
  std::vector<Entry> skipped;
  std::map<std::string, int> counts;
  for (const Submission& submission : batch.submissions) {
    std::set<fs::path> taken;
    for (const std::string& backend : batch.backends) {
      if (!causes.contains(backend))
        std::ranges::copy(submission.candidates(backend), std::inserter(taken, taken.end()));
    }
    for (const auto& [backend, cause] : causes) {
      const std::vector<fs::path> files = submission.candidates(backend);
      if (files.empty() || !taken.insert(files[0]).second) continue;
      skipped.push_back(
          skipped_entry(submission.team, *batch.contest.find(submission.op->name), files[0], backend, cause));
      ++counts[cause];
    }
  }
  for (const auto& [cause, count] : counts)
    observer.note(fmt::format("skipped {} {}: {}", count, count == 1 ? "entry" : "entries", cause));
  return skipped;
}

}  // namespace

std::vector<Agenda> foresee(const Batch& batch, Observer& observer) {
  Causes causes;
  std::vector<Agenda> agendas = make_agendas(batch, read_entries(batch.results.path(), false), causes, observer);
  skipped_entries(batch, causes, observer);
  return agendas;
}

BatchResult score_tree(const Batch& batch, Observer& observer) {
  const StoredEntries stored = read_entries(batch.results.path());
  Causes causes;
  BatchResult result;
  for (Agenda& agenda : make_agendas(batch, stored, causes, observer)) {
    const std::vector<Verdict> verdicts = carry_out(agenda, batch, observer);
    agenda.judge.reset();
    result.verdicts.insert(result.verdicts.end(), agenda.standing.begin(), agenda.standing.end());
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      result.judge_failed |= verdicts[i] == Verdict::judge_error;
      if (agenda.due[i].is_reference()) continue;
      result.verdicts.push_back(verdicts[i]);
      ++result.judged;
    }
  }

  // The note that there was no device is written only where there is nothing else, and goes when there is one.
  std::set<std::array<std::string_view, 3>> present;
  for (const Entry& entry : stored.entries) {
    present.insert({entry.backend, entry.team, entry.operator_name});
    const bool superseded = entry.timing.empty() && contains(batch.backends, entry.backend) &&
                            !causes.contains(entry.backend) &&
                            std::ranges::any_of(batch.submissions, [&](const Submission& one) {
                              return one.team == entry.team && one.op->name == entry.operator_name;
                            });
    if (superseded) batch.results.retire(entry);
  }
  for (const Entry& entry : skipped_entries(batch, causes, observer)) {
    if (!present.contains({entry.backend, entry.team, entry.operator_name})) batch.results.record({entry});
    result.verdicts.push_back(Verdict::skipped);
  }
  return result;
}

std::vector<Entry> orphans(const std::vector<Entry>& stored, const Tree& tree) {
  std::map<std::array<std::string_view, 2>, const Submission*> present;
  for (const Submission& submission : tree.submissions)
    present[{submission.team, submission.op->name}] = &submission;
  std::vector<Entry> gone;
  std::ranges::copy_if(stored, std::back_inserter(gone), [&](const Entry& entry) {
    const auto found = present.find({entry.team, entry.operator_name});
    return entry.team != reference_team &&
           (found == present.end() || found->second->candidates(entry.backend).empty());
  });
  return gone;
}

}  // namespace opjudge
