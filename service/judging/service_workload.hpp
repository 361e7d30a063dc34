// Takes each of the service's submissions through the scheduler and into the record. The record is read before
// every judging, so one that was recorded just before a kill is not judged twice.
#pragma once

#include "harness/process/work_folder.hpp"
#include "harness/schedule/scheduler.hpp"
#include "service/judging/service_state.hpp"

namespace opjudge::service {

// For the devices of one back end.
class ServiceWorkload final : public Workload {
 public:
  ServiceWorkload(ServiceState& state, const std::vector<Device*>& devices);

  void start(const StoredSubmission& stored, const ContestVersion& version, AssignmentStream& stream);
  std::size_t running() const;
  bool has_machine_failed() const { return machine_failed_; }  // then the devices should be opened again

  Permit begin(Assignment& assignment, bool last_try) override;
  void note_progress(const Assignment& assignment, double fraction) override;
  void review(const Assignment& assignment, JudgeResult& result, Device& device, Observer& observer) override;
  std::string finish(const Assignment& assignment, const JudgeResult& result) override;
  std::optional<Assignment> follow_up(const Assignment& assignment) override;
  void note_drift(const Assignment& assignment, const Entry& entry, bool again) override;
  void fail(const Assignment& assignment, const std::exception_ptr& error) override;

 private:
  // A ranked submission is judged on each model in turn, and on each after the reference, if that is due.
  struct Passage {
    enum class Reference : unsigned char { unasked, awaited, tried };

    StoredSubmission stored;
    WorkFolder folder;
    Submission submission;
    std::size_t model = 0;
    Reference reference = Reference::unasked;
    std::optional<Judging> result;  // on the first model
    std::string failure;            // of the judge's, if it is to be tried again
    Clock::time_point measured_since;
  };

  std::shared_ptr<Passage> passage_of(const Assignment& assignment) const;
  std::shared_ptr<Passage> end_passage(std::size_t tag);
  const Record& record_of(const Assignment& assignment) const;
  const Device& device_of(const Assignment& assignment) const;
  std::optional<SubmissionRecord> due_reference(const Assignment& assignment) const;

  ServiceState& state_;
  std::vector<const Device*> models_;  // one device of each
  mutable std::mutex mutex_;
  std::map<std::size_t, std::shared_ptr<Passage>> passages_;  // by tag
  std::size_t next_tag_ = 0;
  std::atomic<bool> machine_failed_ = false;
};

}  // namespace opjudge::service
