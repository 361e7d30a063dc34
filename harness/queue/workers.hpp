// Where the driver has judgings made: on this machine's devices, or in jobs on a Slurm cluster.
#pragma once

#include "harness/queue/close_entries.hpp"
#include "harness/queue/due_queue.hpp"
#include "harness/queue/scheduler/device_pool.hpp"
#include "harness/results/contest_folder.hpp"
#include "scoring/record/waiting.hpp"

namespace opjudge {

struct SlurmSettings {
  Strings sbatch_options;
  std::optional<std::size_t> tasks;  // of a job array; by default one for eight entries
};

enum class DriverRole : unsigned char {
  command,  // judges what is due, and ends
  part,     // the same beside others, whose devices may differ: a shard, or a job on a cluster
  service,  // goes on for good, and waits for a machine that has failed
};

// Looks inside a submission that has just been judged, and returns Judging::profile.
using Profiling = std::function<std::string(const Submission&, const Rules&, const JudgeResult&, Device&)>;

struct DriverSettings {
  DriverRole role = DriverRole::command;
  Strings backends;                               // empty for the contest's
  std::optional<std::set<HistoryKey>> histories;  // empty for all
  JudgeOptions options;
  DeviceChoice devices;
  Seconds recheck_interval{300};
  std::optional<SlurmSettings> slurm;
  Profiling profile;  // for the tests that ask for it; without it they get none
  // These three are for a job on a cluster, which makes one of its driver's tries.
  int tries = most_tries;
  int earlier_tries = 0;
  bool measures_close_entries = true;

  Strings backends_of(const Contest& contest) const;
};

struct DeviceReport {
  std::string backend;
  std::string model;     // empty if it is not known
  std::string obstacle;  // why it cannot be used; empty if it can
};

// What workers tell the driver, from any thread.
class WorkerEvents {
 public:
  virtual ~WorkerEvents() = default;

  virtual void note_end(EndedTry ended_try) = 0;
  virtual void note_progress(const DueJudging& due, double progress) = 0;
  // More may be due in it.
  virtual void note_change(const HistoryKey& history) = 0;
};

// The driver's thread calls all but the last two.
class Workers : public JudgingSlots {
 public:
  virtual void set_folder(FolderPointer folder) = 0;
  // Called several times a second. Returns whether the devices have changed, and so what is due.
  virtual bool check_devices() = 0;

  // On those back ends.
  virtual std::vector<DueJudging> due_in(const TeamHistory& history, bool is_test, const Strings& backends,
                                         const RecordedRequirements& recorded) = 0;
  virtual bool judges_on(const std::string& backend, const std::string& model) = 0;
  // Why the back end cannot be used; empty if it can, or if that is not known.
  virtual std::string obstacle(const std::string& backend) = 0;

  // Begins what `take` has accepted. Each of those ends in WorkerEvents::note_end.
  virtual void start_taken() = 0;

  // These two are for when nothing is under way. The first waits for the devices' last look for drift.
  virtual void drain() = 0;
  // Of the operators that have submissions, each with its back ends.
  virtual RoundsOutcome measure_close_entries(const std::map<std::string, Strings>& operators,
                                              const std::function<bool()>& gives_way) = 0;

  virtual std::vector<DeviceReport> devices() const = 0;
  virtual Seconds measuring_time() const { return Seconds{0}; }
};

std::unique_ptr<Workers> local_workers(const DriverSettings& settings, WorkerEvents& events, Observer& observer);
// Throws Unavailable if Slurm does not answer.
std::unique_ptr<Workers> slurm_workers(const DriverSettings& settings, WorkerEvents& events, Observer& observer);

}  // namespace opjudge
