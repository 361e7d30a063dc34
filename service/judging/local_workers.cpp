// Judges the service's submissions on this machine's devices.
#include <fcntl.h>

#include "harness/process/layout.hpp"
#include "service/judging/service_workload.hpp"
#include "service/judging/workers.hpp"

namespace opjudge::service {
namespace {

// The usable devices of one back end, at work.
struct DevicePool {
  std::vector<std::unique_ptr<Device>> devices;
  std::unique_ptr<ServiceWorkload> workload;
  std::unique_ptr<AssignmentStream> stream;  // null if there is no device
  std::string obstacle;
  Clock::time_point opened_at = Clock::now();
};

class LocalWorkers final : public Workers {
 public:
  LocalWorkers(ServiceState& state, WorkerOptions options) : state_(state), options_(std::move(options)) {}

  // A few more than there are devices are compiled ahead. They cannot be overtaken, so no team gets many of them.
  bool has_room_for(const QueuedSubmission& submission, std::size_t running_of_team) override {
    const std::string backend = backend_for(submission.backends);
    if (backend.empty()) return true;
    const DevicePool& pool = *pools_.at(backend);
    if (!pool.stream || pool.workload->has_machine_failed()) return false;
    const std::size_t devices = pool.devices.size();
    const bool is_host = backend_named(backend).is_host;
    return pool.workload->running() < devices + (is_host ? 1 : compiler_count(devices)) &&
           running_of_team < devices + (is_host ? 0 : 1);
  }

  void start(const StoredSubmission& stored) override {
    require_room_to_compile();
    const ContestVersion& version = state_.contest.current();
    const OperatorRules* rules = version.contest.find(stored.record.operator_name);
    if (rules == nullptr)
      return state_.complete_unjudged(stored, {Verdict::skipped, "The contest no longer has this operator."});
    const std::string backend = backend_for(stored.record.backends);
    if (backend.empty()) return skip(stored, *rules, *version.record);
    DevicePool& pool = *pools_.at(backend);
    if (!pool.stream) throw Unavailable(pool.obstacle);
    pool.workload->start(stored, version, *pool.stream);
  }

  void tend() override {
    for (const std::string& backend : state_.contest.current().backends) pool_of(backend);
  }

  void begin_rejudge(const Strings& flags) override {
    const Descriptor log(open(rejudge_log(state_.folder).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (!log) throw_errno("cannot write " + rejudge_log(state_.folder).string());
    rejudge_.emplace(
        Command{rejudge_command(state_.folder, options_, flags), whole_environment(), {}, {log.get(), log.get()}});
  }
  bool is_rejudging() override { return rejudge_ && !rejudge_->wait_for(Seconds{0}); }
  void cancel_rejudge() override { rejudge_.reset(); }

  std::vector<DeviceReport> devices() const override {
    const std::scoped_lock lock(mutex_);
    return reports_;
  }

 private:
  // A compiler that finds the disk full would be taken for the team's mistake.
  static void require_room_to_compile() {
    fs::create_directories(layout::work());
    if (fs::space(layout::work()).available < count_of(mebibytes(16)))
      throw Unavailable("the disk of " + layout::cache().string() + " is full");
  }

  // The first that is usable or ever was, so that a lost GPU is waited for. Empty if there is none.
  std::string backend_for(const Strings& candidates) {
    for (const std::string& name : candidates) {
      if (pool_of(name).stream || contains(awaited_, name)) return name;
    }
    return "";
  }

  DevicePool& pool_of(const std::string& backend) {
    std::unique_ptr<DevicePool>& pool = pools_[backend];
    const bool is_due =
        !pool || (pool->stream ? pool->workload->has_machine_failed() && pool->workload->running() == 0
                               : contains(awaited_, backend) && Clock::now() - pool->opened_at > Seconds{5});
    if (!is_due) return *pool;
    pool.reset();
    pool = std::make_unique<DevicePool>();
    open_devices(backend_named(backend), *pool);
    const std::string key = "has judged on " + backend;
    const bool has_judged = !state_.database.setting(key).empty();
    if ((has_judged || pool->stream) && !contains(awaited_, backend)) awaited_.push_back(backend);
    if (pool->stream && !has_judged) state_.database.set(key, "yes");
    if (!pool->stream && has_judged) state_.log.warn("submissions wait for " + backend + ": " + pool->obstacle);
    return *pool;
  }

  void open_devices(const Backend& backend, DevicePool& pool) {
    std::vector<DeviceReport> reports;
    std::vector<Device*> devices;
    std::size_t& count = device_counts_.try_emplace(backend.name, 1).first->second;
    for (std::size_t number = 0; number < count; ++number) {
      try {
        std::unique_ptr<Device> device =
            options_.open_device(backend, options_.device.value_or(static_cast<int>(number)));
        if (!options_.device) count = device->all_devices().size();
        device->require_sharing();
        state_.log.note("judging on " + backend.name + ", " + device->model());
        reports.push_back({backend.name, device->model()});
        devices.push_back(pool.devices.emplace_back(std::move(device)).get());
      } catch (const std::exception& cause) {
        reports.push_back({backend.name, "", pool.obstacle = cause.what()});
      }
    }
    if (!devices.empty()) {
      pool.workload = std::make_unique<ServiceWorkload>(state_, devices);
      pool.stream = std::make_unique<AssignmentStream>(devices, *pool.workload, state_.log,
                                                       ScheduleOptions{.recheck_interval = Seconds{300}});
    }
    const std::scoped_lock lock(mutex_);
    std::erase_if(reports_, [&](const DeviceReport& report) { return report.backend == backend.name; });
    reports_.insert(reports_.end(), reports.begin(), reports.end());
  }

  // It goes into the record, so that `rejudge` can judge it on a machine that has the device.
  void skip(const StoredSubmission& stored, const OperatorRules& rules, const Record& record) {
    const std::string& backend = stored.record.backends.front();
    const Judging judging{
        entry_without_device({stored.record}, rules, backend_named(backend), pools_.at(backend)->obstacle)};
    if (stored.ranked) {
      record.submit_as_dated(stored.record, stored_files(state_.database, stored));
      if (latest_judging(record.history(stored.record.team, rules.op->name), stored.record) == nullptr)
        record.add(judging);
    }
    state_.complete(stored, judging);
  }

  ServiceState& state_;
  WorkerOptions options_;
  std::map<std::string, std::unique_ptr<DevicePool>> pools_;  // by back end
  std::map<std::string, std::size_t> device_counts_;
  Strings awaited_;  // the back ends that this folder has had a device of
  std::optional<Child> rejudge_;
  mutable std::mutex mutex_;
  std::vector<DeviceReport> reports_;
};

}  // namespace

std::unique_ptr<Workers> local_workers(ServiceState& state, WorkerOptions options) {
  return std::make_unique<LocalWorkers>(state, std::move(options));
}

}  // namespace opjudge::service
