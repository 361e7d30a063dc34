// Judges what is due on this machine's devices.
#pragma once

#include "harness/queue/due_on_device.hpp"
#include "harness/queue/record_workload.hpp"

namespace opjudge {

class LocalWorkers final : public Workers {
 public:
  LocalWorkers(const DriverSettings& settings, WorkerEvents& events, Observer& observer);

  void set_folder(FolderPointer folder) override;
  bool check_devices() override;
  std::vector<DueJudging> due_in(const TeamHistory& history, bool is_test, const Strings& backends,
                                 const RecordedRequirements& recorded) override;
  bool judges_on(const std::string& backend, const std::string& model) override;
  std::string obstacle(const std::string& backend) override;
  bool has_room(const std::string& backend, bool for_new_upload) const override;
  bool take(const DueJudging& due, std::size_t running_of_team) override;
  void start_taken() override;
  void drain() override;
  RoundsOutcome measure_close_entries(const std::map<std::string, Strings>& operators,
                                      const std::function<bool()>& gives_way) override;
  std::vector<DeviceReport> devices() const override;
  Seconds measuring_time() const override;

  // For a dry run.
  std::size_t count_models(const std::string& backend) { return opened(backend).models.size(); }
  Seconds estimate_all(const std::vector<DueJudging>& due);

 private:
  // A back end that something has been due on.
  struct OpenBackend {
    std::vector<Device*> models;  // empty if it cannot be used
    Clock::time_point opened_at = Clock::now();
    bool is_noted = false;                                                           // in the folder, as in use
    std::map<std::pair<std::string, std::string>, DeviceRequirements> requirements;  // by operator and model
    std::size_t devices = 0;                                                         // once it has worked
    std::size_t compilers = 0;
    std::vector<DueJudging> taken;
    std::unique_ptr<RecordWorkload> workload;
    std::unique_ptr<Scheduler> scheduler;

    bool is_lost() const { return scheduler && (workload->has_lost_a_device() || scheduler->has_failed()); }
    std::size_t under_way(bool only_new_uploads = false) const;
  };

  OpenBackend& opened(const std::string& backend);
  void close(const std::string& backend);
  bool is_awaited(const std::string& backend) const;
  void note_backends_in_use();
  const DeviceRequirements& requirements(OpenBackend& open, const std::string& operator_name, const Device& device);
  bool is_first_choice(const std::string& backend, const SubmissionRecord& test, const Strings& backends);
  void add_due_without_device(const TeamHistory& history, bool is_test, const Strings& backends,
                              const RecordedRequirements& recorded, std::vector<DueJudging>& due);
  Seconds estimate(const DueJudging& due) const;
  void start_on(const std::string& backend, OpenBackend& open);
  void note_lack_of_device(const DueJudging& due);

  const DriverSettings& settings_;
  WorkerEvents& events_;
  Observer& observer_;
  FolderPointer folder_;
  DevicePool pool_;
  Strings awaited_;  // the back ends that the folder has had a device of
  // How long the last accepted judging took, by operator, model and team. Under no team's name, any team's.
  std::map<std::array<std::string, 3>, Seconds> lengths_;

  mutable std::mutex mutex_;  // guards changes of these, and other threads' looks at them
  std::vector<DeviceReport> reports_;
  Seconds measuring_time_of_closed_{0};
  std::map<std::string, OpenBackend> backends_;  // last, so that their threads end first
};

}  // namespace opjudge
