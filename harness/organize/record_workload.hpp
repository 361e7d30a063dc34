// What is due in a record on one back end, as work for the scheduler.
#pragma once

#include <deque>
#include <mutex>
#include <set>

#include "harness/organize/batch.hpp"
#include "harness/schedule/scheduler.hpp"

namespace opjudge {

class RecordWorkload final : public Workload {
 public:
  // Throws UnusableBackend.
  RecordWorkload(const Batch& batch, const Backend& backend, const std::vector<Participant>& participants);

  void add_to(BatchPlan& plan) const;
  void run(BatchResult& result, Observer& observer);

  Permit begin(Assignment& assignment, bool last_try) override;
  void review(const Assignment& assignment, JudgeResult& result, Device& device, Observer& observer) override;
  std::string finish(const Assignment& assignment, const JudgeResult& result) override;
  std::optional<Assignment> follow_up(const Assignment& assignment) override;
  void note_drift(const Assignment& assignment, const Entry& entry, bool again) override;

 private:
  // One team's operator on one model of device: what one file under entries/ shows.
  struct Place {
    std::string team;
    const Participant* participant;  // for the reference, any with that operator
    const Device* device;            // of that model
    const RulesHashes* hashes;
    Seconds estimate{};
    std::optional<Why> why;          // that it was due at the start
    std::optional<Verdict> verdict;  // of the last judging, or else of the one that stands
    std::set<std::string> tried;     // ids of submissions; the batch ends even if the judge fails on one each time

    bool is_reference() const { return team == reference_team; }
    const OperatorRules& rules() const { return *participant->rules; }
  };

  void add_model(const Device& device, const std::vector<Participant>& participants);
  void add_place(Place place, const TeamHistory& history);
  void estimate_places();
  bool remeasure(Observer& observer);
  TeamHistory history_of(const Place& place) const;
  std::vector<DueSubmission> due_at(const Place& place, const TeamHistory& history) const;
  std::optional<Assignment> next_assignment(std::size_t index, const TeamHistory& history);
  Submission load_submission(const Place& place, const SubmissionRecord& record) const;
  Strings variants_to_judge(const Place& place, const TeamHistory& history) const;

  const Batch& batch_;
  const Backend& backend_;
  std::map<int, std::unique_ptr<Device>> devices_;  // by number; only one of each model until there is work
  std::vector<int> numbers_;                        // of all that may be used
  std::deque<RulesHashes> hashes_;
  std::vector<Place> places_;
  std::vector<Assignment> assignments_;  // that are due at the start

  mutable std::mutex mutex_;  // guards the places' verdicts and what they have tried, and these two
  Strings warnings_;
  bool judge_failed_ = false;
};

}  // namespace opjudge
