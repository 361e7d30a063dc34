// Judges the service's submissions on a Slurm cluster. Each is one job, named by its id, that judges what is due
// for its team in the record. A test has a record of its own.
#include "base/sha256.hpp"
#include "harness/organize/results.hpp"
#include "harness/organize/slurm_client.hpp"
#include "service/judging/workers.hpp"

namespace opjudge::service {
namespace {

class SlurmWorkers final : public Workers {
 public:
  SlurmWorkers(ServiceState& state, WorkerOptions options)
      : state_(state), options_(std::move(options)), slurm_(options_.sbatch_options) {
    if (!slurm_.unfinished({rejudge_name()})) throw Unavailable("--slurm: Slurm does not answer");
    fs::create_directories(jobs_folder());
  }

  // A job judges a team's latest submission, so the next must wait for it.
  bool has_room_for(const QueuedSubmission& /*submission*/, std::size_t running_of_team) override {
    constexpr std::size_t most_jobs = 64;
    return jobs_.size() < most_jobs && running_of_team == 0;
  }

  void start(const StoredSubmission& stored) override {
    const ContestVersion& version = state_.contest.current();
    const SubmissionRecord& record = stored.record;
    if (version.contest.find(record.operator_name) == nullptr)
      return state_.complete_unjudged(stored, {Verdict::skipped, "The contest no longer has this operator."});
    const std::string name = "opjudge-" + record.id();
    const std::optional<Strings> unfinished = slurm_.unfinished({name});  // from before a restart
    if (!unfinished) throw Unavailable("Slurm does not answer");
    if (complete_if_judged(stored, false)) return;
    if (unfinished->empty()) {
      const std::unique_ptr<Record> of_test = stored.ranked ? nullptr : record_for_test(stored, version);
      (of_test ? *of_test : *version.record).submit_as_dated(record, stored_files(state_.database, stored));
      slurm_.submit_command(name, log_of(stored),
                            rejudge_command(results_of(stored), options_,
                                            {"--team=" + record.team, "--operator=" + record.operator_name,
                                             "--stale-before=1970-01-01"}));
    }
    jobs_[name] = stored;
  }

  void tend() override {
    if (Clock::now() - asked_at_ < Seconds{1} || (jobs_.empty() && !is_rejudging_)) return;
    asked_at_ = Clock::now();
    Strings names{rejudge_name()};
    for (const auto& [name, stored] : jobs_) names.push_back(name);
    const Strings unfinished = slurm_.unfinished(names).value_or(names);  // the controller may be restarting
    is_rejudging_ &= contains(unfinished, rejudge_name());
    for (auto job = jobs_.begin(); job != jobs_.end();) {
      const bool has_ended = !contains(unfinished, job->first);
      const bool is_judged = complete_if_judged(job->second, has_ended);
      if (has_ended && !is_judged)
        state_.note_failure(job->second, "its job left no judging; see " + log_of(job->second).string());
      job = has_ended || is_judged ? jobs_.erase(job) : std::next(job);
    }
  }

  void begin_rejudge(const Strings& flags) override {
    fs::remove(rejudge_log(state_.folder));
    slurm_.submit_command(rejudge_name(), rejudge_log(state_.folder),
                          rejudge_command(state_.folder, options_, flags));
    is_rejudging_ = true;
  }
  bool is_rejudging() override { return is_rejudging_; }
  void cancel_rejudge() override {
    if (std::exchange(is_rejudging_, false)) slurm_.cancel(rejudge_name());
  }

  std::vector<DeviceReport> devices() const override {
    std::vector<DeviceReport> reports;
    for (const std::string& backend : state_.contest.current().backends) reports.push_back({backend});
    return reports;
  }

 private:
  std::string rejudge_name() const { return "opjudge-rejudge-" + sha256_hex(state_.folder.string()).substr(0, 8); }
  fs::path jobs_folder() const { return service_folder(state_.folder) / "slurm"; }
  fs::path log_of(const StoredSubmission& stored) const { return jobs_folder() / (stored.record.id() + ".log"); }
  fs::path results_of(const StoredSubmission& stored) const {
    return stored.ranked ? state_.folder : jobs_folder() / stored.record.id();
  }

  // With the reference's judgings, so that it is not measured for every test.
  std::unique_ptr<Record> record_for_test(const StoredSubmission& stored, const ContestVersion& version) const {
    std::unique_ptr<Record> record = open_record(results_of(stored), version.record->rules());
    adopt_rules(*record, &version.contest);
    const TeamHistory history = version.record->history(std::string(reference_team), stored.record.operator_name);
    for (const JudgingSummary& judging : history.judgings)
      write_atomically(record->path() / judging.file, read_file(state_.folder / judging.file));
    return record;
  }

  // A job goes on to measure close entries, which its team need not wait for. It does not judge a source again
  // that was judged under the same rules.
  bool complete_if_judged(const StoredSubmission& stored, bool has_ended) {
    const RecordReader record(results_of(stored));
    const TeamHistory history = record.history(stored.record.team, stored.record.operator_name);
    const JudgingSummary* judged = latest_judging(history, stored.record);
    for (const JudgingSummary& judging : history.judgings) {
      if (has_ended && (judged == nullptr || !is_judging_of(*judged, stored.record)) &&
          same_source(judging.submission.source, stored.record.source))
        judged = &judging;
    }
    if (judged == nullptr || (!has_ended && jobs_.contains("opjudge-" + stored.record.id()) &&
                              (!stored.ranked || judged->backend() != stored.record.backends.front())))
      return false;
    state_.complete(stored, record.judging(*judged));
    std::error_code left_behind;
    if (!stored.ranked) fs::remove_all(results_of(stored), left_behind);
    return true;
  }

  ServiceState& state_;
  WorkerOptions options_;
  SlurmClient slurm_;
  std::map<std::string, StoredSubmission> jobs_;  // by name
  bool is_rejudging_ = false;
  Clock::time_point asked_at_;
};

}  // namespace

std::unique_ptr<Workers> slurm_workers(ServiceState& state, WorkerOptions options) {
  return std::make_unique<SlurmWorkers>(state, std::move(options));
}

}  // namespace opjudge::service
