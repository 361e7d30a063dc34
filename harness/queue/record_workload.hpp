// Takes due judgings through a scheduler and into the record.
#pragma once

#include <atomic>

#include "harness/queue/scheduler/scheduler.hpp"
#include "harness/queue/workers.hpp"

namespace opjudge {

// For the devices of one back end. Any thread may use it.
class RecordWorkload final : public Workload {
 public:
  // `models` has one device of each.
  RecordWorkload(std::vector<Device*> models, FolderPointer folder, const DriverSettings& settings,
                 WorkerEvents& events, Observer& observer);

  // What is waiting under earlier rules is dropped, and is due again if it still matters.
  void set_folder(FolderPointer folder);
  Assignment assign(const DueJudging& due, Seconds estimate);

  // Of those that are assigned and have not ended; with `only_new_uploads`, of those alone.
  std::size_t under_way(bool only_new_uploads = false) const;
  bool has_lost_a_device() const { return has_lost_a_device_; }
  Seconds measuring_time() const;

  void prepare(Assignment& assignment) override;
  Claim begin(Assignment& assignment, bool last_try) override;
  void note_progress(const Assignment& assignment, double fraction) override;
  void review(const Assignment& assignment, JudgeResult& result, Device& device, Observer& observer) override;
  void finish(const Assignment& assignment, const JudgeResult& result) override;
  void fail(const Assignment& assignment, const std::exception_ptr& error) override;
  void note_drift(const Measured& measured) override;
  void note_new_speed(const Device& device, const std::string& before) override;

 private:
  struct Assigned {
    DueJudging due;
    Clock::time_point measured_since;
  };

  FolderPointer folder() const;
  DueJudging due_of(const Assignment& assignment) const;
  const Device& device_of(const Assignment& assignment) const;
  bool confirm(const DueJudging& due, const ContestFolder& folder, Assignment& assignment) const;
  void end(const Assignment& assignment, EndedTry::Outcome outcome, const std::exception_ptr& error = nullptr);

  const std::vector<Device*> models_;
  const DriverSettings& settings_;
  WorkerEvents& events_;
  Observer& observer_;
  std::atomic<bool> has_lost_a_device_ = false;

  mutable std::mutex mutex_;
  FolderPointer folder_;
  std::map<std::size_t, Assigned> assigned_;  // by tag
  std::size_t next_tag_ = 0;
  Seconds measuring_time_{0};
};

}  // namespace opjudge
