// What stands in a whole results folder, and what waits to be judged there.
#include "scoring/record/standing_entries.hpp"

#include <set>
#include <utility>

#include "scoring/record/paths.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge {
namespace {

template <class Item>
void move_to_end(std::vector<Item>& from, std::vector<Item>& to) {
  std::ranges::move(from, std::back_inserter(to));
}

// On the device of the judging that stands. Each of the other versions is shown by its last judging.
TeamVersions judged_versions(const TeamHistory& history, const JudgingSummary& standing, const StoredRules& rules,
                             const std::string& until) {
  TeamVersions listed{standing.device, history.team, history.operator_name};
  for (const SubmissionRecord* submission :
       history.counting(standing.backend(), standing.device, rules.times, until)) {
    const JudgingSummary* shown = nullptr;
    for (const JudgingSummary* judging : history.judgings_of(*submission)) {
      if (judging->device == standing.device && shown != &standing) shown = judging;
    }
    if (shown != nullptr)
      listed.versions.push_back(
          {submission->submitted_at, shown->status.verdict, shown->mean_time_us(), shown == &standing});
  }
  return listed;
}

TeamActivity activity_in(const TeamHistory& history, const ContestTimes& times) {
  TeamActivity activity{history.team};
  const std::set<const SubmissionRecord*> not_counting = history.uploads_not_counting(times);
  for (const SubmissionRecord& submission : history.submissions) {
    if (submission.withdrawal || not_counting.contains(&submission)) continue;
    ++activity.submissions;
    activity.last_submitted_at = submission.submitted_at;
  }
  return activity;
}

// Rows that were measured again after the freeze tell of later arrivals, unless all of them are on the frozen
// board.
void drop_later_remeasurements(StandingEntries& standing, const std::string& until) {
  std::set<std::pair<std::string, std::string>> judgings;
  for (const Entry& entry : standing.entries) judgings.emplace(entry.team, entry.provenance.judged_at);
  const auto stands = [&](const Remeasurement::Row& row) { return judgings.contains({row.team, row.judged_at}); };
  std::erase_if(standing.remeasurements, [&](const Remeasurement& one) {
    return one.measured_at > until && !std::ranges::all_of(one.rows, stands);
  });
}

}  // namespace

StandingCollector::StandingCollector(const RecordReader& record, const StoredRules& rules, std::string until)
    : record_(record), rules_(rules), until_(std::move(until)), required_(record, rules) {}

StandingEntries StandingCollector::share_of(const StoredHistory& history) const {
  const bool is_reference = history.team == reference_team;
  const std::string until = is_reference ? "" : until_;
  StandingEntries share{.complaints = history.complaints, .lost_submissions = history.lost_submissions};
  if (!is_reference && !history.submissions.empty()) share.activity = {activity_in(history, rules_.times)};
  for (const std::string& device : history.devices()) {
    const JudgingSummary* judging = standing_judging(history, device, rules_, until);
    if (judging == nullptr) continue;
    // Through the copy under entries/ where that is right, since the index holds those whole.
    const auto copy = history.entry_files.find(record_path::entry(device, history.team, history.operator_name));
    const bool is_copied = copy != history.entry_files.end() && copy->second == judging->file_sha256;
    Entry& entry = share.entries.emplace_back(record_.entry(*judging, is_copied ? copy->first : judging->file));
    for (VariantResult& variant : entry.variants) {
      if (judging->drifted) variant.doubts.emplace_back("the device drifted");
    }
    share.versions.push_back(judged_versions(history, *judging, rules_, until));
  }
  if (rules_.ranking.disqualification_of(history.team, history.operator_name) != nullptr) return share;
  for (const DueOnDevice& due : required_.due_for_board(history, until)) {
    if (!share.waiting.empty() && share.waiting.back().backend == due.backend) continue;
    const bool is_new = due.why == Why::first_submission || due.why == Why::source_changed;
    share.waiting.push_back({history.team, history.operator_name, due.backend, describe(due.why),
                             !is_new && due.why != Why::judge_failed});
  }
  return share;
}

void StandingCollector::add(StandingEntries share) {
  move_to_end(share.entries, all_.entries);
  move_to_end(share.versions, all_.versions);
  move_to_end(share.waiting, all_.waiting);
  move_to_end(share.activity, all_.activity);
  move_to_end(share.complaints, all_.complaints);
  move_to_end(share.lost_submissions, all_.lost_submissions);
}

// A reference is judged once a team has sent its operator. So nobody waits for one that has no team, and on the
// frozen board it would tell that something has arrived.
void StandingCollector::drop_references_without_teams() {
  std::set<std::pair<std::string, std::string>> entered;  // operators, with their back ends
  for (const Entry& entry : all_.entries) {
    if (entry.team != reference_team) entered.emplace(entry.operator_name, entry.backend);
  }
  const auto is_alone = [&](const auto& one) {
    return one.team == reference_team && !entered.contains({one.operator_name, one.backend});
  };
  std::erase_if(all_.waiting, is_alone);
  if (until_.empty()) return;
  std::erase_if(all_.entries, is_alone);
  std::erase_if(all_.versions, [](const TeamVersions& one) { return one.team == reference_team; });
}

StandingEntries StandingCollector::finish() {
  drop_references_without_teams();
  all_.remeasurements = record_.remeasurements(all_.complaints);
  if (!until_.empty()) drop_later_remeasurements(all_, until_);
  return std::move(all_);
}

StandingEntries read_standing(const RecordReader& record, const StoredRules& rules, const std::string& until,
                              const HistoryVisitor& also) {
  StandingCollector collector(record, rules, until);
  record.for_each_history([&](const StoredHistory& history) {
    collector.add(collector.share_of(history));
    if (also) also(history);
  });
  return collector.finish();
}

StandingCache::StandingCache(const RecordReader& record, const StoredRules& rules, std::string until)
    : record_(record), rules_(rules), until_(std::move(until)), changes_(record.path()) {}

StandingEntries StandingCache::read() {
  const std::scoped_lock lock(mutex_);
  const Changes changes = changes_.take();
  // What is current for the teams follows from the reference.
  const bool reads_all = !std::exchange(is_whole_, false) || changes.all ||
                         std::ranges::count(changes.entries, reference_team, &EntryKey::team) > 0;
  StandingCollector collector(record_, rules_, until_);
  if (reads_all) {
    shares_.clear();
    record_.for_each_history(
        [&](const StoredHistory& history) { shares_[history.key()] = collector.share_of(history); });
  } else {
    for (const EntryKey& entry : changes.entries) {
      if (!entry.team.empty())
        shares_[entry] = collector.share_of(record_.history(entry.team, entry.operator_name));
    }
  }
  is_whole_ = true;
  for (const auto& [entry, share] : shares_) collector.add(share);
  return collector.finish();
}

}  // namespace opjudge
