// Judges what is due on this machine's devices.
#include "harness/queue/local_workers.hpp"

#include "harness/languages/cache.hpp"

namespace opjudge {

std::size_t LocalWorkers::OpenBackend::under_way(bool only_new_uploads) const {
  const auto counts = [&](const DueJudging& due) { return due.is_new_upload || !only_new_uploads; };
  return static_cast<std::size_t>(std::ranges::count_if(taken, counts)) +
         (workload ? workload->under_way(only_new_uploads) : 0);
}

LocalWorkers::LocalWorkers(const DriverSettings& settings, WorkerEvents& events, Observer& observer)
    : settings_(settings), events_(events), observer_(observer), pool_(settings.devices, observer) {}

std::unique_ptr<Workers> local_workers(const DriverSettings& settings, WorkerEvents& events, Observer& observer) {
  return std::make_unique<LocalWorkers>(settings, events, observer);
}

void LocalWorkers::set_folder(FolderPointer folder) {
  folder_ = std::move(folder);
  for (const BackendInUse& in_use : read_backends_in_use(folder_->path())) {
    if (!in_use.models.empty() && !is_awaited(in_use.backend)) awaited_.push_back(in_use.backend);
  }
  for (auto& [backend, open] : backends_) {
    open.requirements.clear();
    if (open.workload) open.workload->set_folder(folder_);
  }
}

bool LocalWorkers::is_awaited(const std::string& backend) const { return contains(awaited_, backend); }

LocalWorkers::OpenBackend& LocalWorkers::opened(const std::string& backend) {
  if (const auto known = backends_.find(backend); known != backends_.end()) return known->second;
  const Backend& described = backend_named(backend);
  // A service has them all ready, and shows them to its organizer.
  const std::vector<Device*> devices =
      settings_.role == DriverRole::service ? pool_.all(described) : pool_.models(described);
  if (!devices.empty() && !is_awaited(backend)) awaited_.push_back(backend);
  if (settings_.role == DriverRole::service) {
    for (const Device* device : devices) observer_.note("judging on " + backend + ", " + device->model());
    if (devices.empty() && is_awaited(backend))
      observer_.warn("submissions wait for " + backend + ": " + pool_.obstacle(described));
  }
  const std::scoped_lock lock(mutex_);
  std::erase_if(reports_, [&](const DeviceReport& report) { return report.backend == backend; });
  for (const Device* device : devices) reports_.push_back({backend, device->model()});
  if (devices.empty()) reports_.push_back({backend, "", pool_.obstacle(described)});
  OpenBackend& open = backends_[backend];
  open.models = pool_.models(described);
  open.devices = devices.size();
  open.compilers = described.is_host ? 1 : compiler_count(devices.size());
  return open;
}

void LocalWorkers::close(const std::string& backend) {
  OpenBackend& open = backends_.at(backend);
  open.scheduler.reset();
  {
    const std::scoped_lock lock(mutex_);
    if (open.workload) measuring_time_of_closed_ += open.workload->measuring_time();
    backends_.erase(backend);
  }
  pool_.close(backend_named(backend));
}

void LocalWorkers::note_backends_in_use() {
  for (auto& [backend, open] : backends_) {
    if (open.is_noted || open.models.empty() || settings_.role == DriverRole::part) continue;
    BackendInUse in_use{backend};
    for (const Device* device : open.models) in_use.models.push_back(device->model());
    write_backend_in_use(folder_->path(), in_use);
    open.is_noted = true;
  }
}

// A back end that has lost a device is opened again once its judgings have ended. If that fails, a command ends,
// and a service tries every few seconds.
bool LocalWorkers::check_devices() {
  constexpr Seconds between_tries{5};
  const bool is_service = settings_.role == DriverRole::service;
  bool has_changed = false;
  for (const std::string& backend : settings_.backends_of(folder_->contest())) {
    if (!is_service && !backends_.contains(backend)) continue;
    const OpenBackend& open = opened(backend);
    const bool had_devices = !open.models.empty();
    const bool is_missed = is_service && !had_devices && is_awaited(backend);
    if (is_missed ? Clock::now() - open.opened_at < between_tries : !open.is_lost() || open.under_way() > 0)
      continue;
    close(backend);
    has_changed |= !opened(backend).models.empty() || had_devices;
    if (!is_service && opened(backend).models.empty()) throw Unavailable(obstacle(backend));
  }
  note_backends_in_use();
  return has_changed;
}

bool LocalWorkers::judges_on(const std::string& backend, const std::string& model) {
  return std::ranges::count(opened(backend).models, model, &Device::model) > 0;
}

std::string LocalWorkers::obstacle(const std::string& backend) {
  opened(backend);
  return pool_.obstacle(backend_named(backend));
}

const DeviceRequirements& LocalWorkers::requirements(OpenBackend& open, const std::string& operator_name,
                                                     const Device& device) {
  const Rules rules{&folder_->contest(), folder_->contest().find(operator_name), settings_.options};
  return open.requirements.try_emplace({operator_name, device.model()}, rules, device).first->second;
}

// A test has no board, so it is judged once: on the first back end that it fits and that has or has had a device.
bool LocalWorkers::is_first_choice(const std::string& backend, const SubmissionRecord& test,
                                   const Strings& backends) {
  const auto first = std::ranges::find_if(test.backends, [&](const std::string& fitting) {
    return contains(backends, fitting) && (!opened(fitting).models.empty() || is_awaited(fitting));
  });
  return first != test.backends.end() && *first == backend;
}

// A file is judged on every back end that it fits, and there on every model.
std::vector<DueJudging> LocalWorkers::due_in(const TeamHistory& history, bool is_test, const Strings& backends,
                                             const RecordedRequirements& recorded) {
  const bool is_reference = history.team == reference_team;
  std::vector<DueJudging> due;
  for (const std::string& backend : backends) {
    OpenBackend& open = opened(backend);
    for (const Device* device : open.models) {
      const DeviceRequirements& required = requirements(open, history.operator_name, *device);
      const TeamHistory of_reference = is_reference ? required.with_todays_reference(history) : TeamHistory{};
      for (const DueSubmission& one :
           required.due_in(is_reference ? of_reference : history, is_test, folder_->rules())) {
        if (!is_test || (device == open.models.front() && is_first_choice(backend, *one.submission, backends)))
          due.push_back(DueJudging::of(one, is_test, backend, device->model()));
      }
    }
  }
  for (const JudgingSummary& judging : history.judgings) {
    if (!judging.status.accepted()) continue;
    lengths_[{history.operator_name, judging.device, history.team}] = Seconds{judging.seconds};
    if (!is_reference) lengths_[{history.operator_name, judging.device, ""}] = Seconds{judging.seconds};
  }
  if (!is_reference) add_due_without_device(history, is_test, backends, recorded, due);
  return due;
}

// What fits no usable back end gets a note of that. But if the folder has had such a device, it waits.
void LocalWorkers::add_due_without_device(const TeamHistory& history, bool is_test, const Strings& backends,
                                          const RecordedRequirements& recorded, std::vector<DueJudging>& due) {
  const auto is_usable = [&](const std::string& backend) {
    return contains(backends, backend) && !opened(backend).models.empty();
  };
  if (std::ranges::all_of(backends, is_usable)) return;
  for (const DueOnDevice& one : is_test ? recorded.due_tests(history) : recorded.due_submissions(history)) {
    const Strings& fitting = one.submission->backends;
    if (!one.model.empty()) {
      if (settings_.role == DriverRole::service && contains(backends, one.backend) && !is_usable(one.backend))
        due.push_back(DueJudging::of(one, is_test, one.backend, one.model));
    } else if (const auto chosen = std::ranges::find_first_of(fitting, backends);
               chosen != fitting.end() && std::ranges::none_of(fitting, is_usable)) {
      due.push_back(DueJudging::of(one, is_test, *chosen, ""));
    }
  }
}

// A command hands all of one back end over at once, so that its progress is known, and then the next, so that the
// two do not disturb each other. A service hands over a few more than there are devices, to be compiled ahead.
// Nothing overtakes those but a new upload.
bool LocalWorkers::has_room(const std::string& backend, bool for_new_upload) const {
  const OpenBackend& open = backends_.at(backend);
  if (open.is_lost()) return false;
  if (settings_.role == DriverRole::service)
    return open.models.empty() || open.under_way(for_new_upload) < open.devices + open.compilers;
  return std::ranges::none_of(
      backends_, [&](const auto& other) { return other.first != backend && other.second.under_way() > 0; });
}

bool LocalWorkers::take(const DueJudging& due, std::size_t running_of_team) {
  OpenBackend& open = backends_.at(due.backend);
  if (!due.model.empty() && std::ranges::count(open.models, due.model, &Device::model) == 0) return false;
  // A team that has several waiting must not fill the places that nothing overtakes.
  const std::size_t most_of_team = open.devices + (backend_named(due.backend).is_host ? 0 : 1);
  if (settings_.role == DriverRole::service && !due.is_reference() && !due.model.empty() &&
      running_of_team >= most_of_team)
    return false;
  open.taken.push_back(due);
  return true;
}

// What it took last time, or what a rival took, or a guess from the number of cases.
Seconds LocalWorkers::estimate(const DueJudging& due) const {
  const std::string& operator_name = due.submission.operator_name;
  for (const std::string& team : {due.submission.team, std::string()}) {
    const auto known = lengths_.find({operator_name, due.model, team});
    if (known != lengths_.end()) return std::max(known->second, Seconds{0.1});
  }
  const OperatorRules& rules = *folder_->contest().find(operator_name);
  Seconds guess{0};
  for (const std::string& variant : rules.variants)
    guess += Seconds{0.7} +
             backend_named(due.backend).case_estimate * cases_for(rules.ranked, due.backend, variant).size();
  return guess;
}

Seconds LocalWorkers::estimate_all(const std::vector<DueJudging>& due) {
  std::map<std::string, std::vector<Assignment>> by_backend;
  for (const DueJudging& one : due)
    by_backend[one.backend].push_back(
        {.submission = {.is_reference = one.is_reference()}, .estimate = estimate(one)});
  Seconds total{0};
  for (const auto& [backend, assignments] : by_backend) {
    const std::size_t devices = settings_.devices.number ? 1 : opened(backend).models.front()->all_devices().size();
    total += estimate_duration(assignments, backend_named(backend), devices);
  }
  return total;
}

void LocalWorkers::start_taken() {
  for (auto& [backend, open] : backends_) {
    if (!open.taken.empty()) start_on(backend, open);
  }
}

void LocalWorkers::start_on(const std::string& backend, OpenBackend& open) {
  const std::vector<DueJudging> taken = std::exchange(open.taken, {});
  if (open.models.empty()) {
    for (const DueJudging& due : taken) note_lack_of_device(due);
    return;
  }
  const bool is_service = settings_.role == DriverRole::service;
  if (!open.scheduler) {
    const std::vector<Device*> devices = pool_.all(backend_named(backend));
    const std::scoped_lock lock(mutex_);
    open.workload = std::make_unique<RecordWorkload>(open.models, folder_, settings_, events_, observer_);
    const ScheduleOptions options{.recheck_interval = settings_.recheck_interval,
                                  .has_all_devices = settings_.role != DriverRole::part};
    open.scheduler = std::make_unique<Scheduler>(devices, *open.workload, observer_, options);
  }
  std::vector<Assignment> assignments;
  for (const DueJudging& due : taken) {
    const Assignment& assignment = assignments.emplace_back(open.workload->assign(due, estimate(due)));
    // A mistake in an operator ends a command before its work begins.
    if (!is_service) open.models.front()->parts_of(assignment.rules.op());
  }
  open.scheduler->add(std::move(assignments));
}

void LocalWorkers::note_lack_of_device(const DueJudging& due) {
  try {
    const OperatorRules& rules = *folder_->contest().find(due.submission.operator_name);
    const Judging note{
        entry_without_device({due.submission}, rules, backend_named(due.backend), obstacle(due.backend))};
    if (due.is_test) {
      folder_->tests().add_unranked(note);
    } else {
      folder_->record().add(note);
    }
    if (settings_.role == DriverRole::service) observer_.finished(note);
    events_.note_end({due});
  } catch (const std::exception&) {
    events_.note_end({due, EndedTry::Outcome::machine_failed, std::current_exception()});
  }
}

void LocalWorkers::drain() {
  for (auto& [backend, open] : backends_) {
    if (open.scheduler) open.scheduler->drain();
  }
  if (settings_.role == DriverRole::service) cache::release();
}

RoundsOutcome LocalWorkers::measure_close_entries(const std::map<std::string, Strings>& operators,
                                                  const std::function<bool()>& gives_way) {
  RoundsOutcome worst = RoundsOutcome::done;
  for (auto& [backend, open] : backends_) {
    std::vector<Rules> rules;
    for (const auto& [name, entered_on] : operators) {
      if (contains(entered_on, backend))
        rules.push_back({&folder_->contest(), folder_->contest().find(name), settings_.options});
    }
    if (rules.empty()) continue;
    for (Device* model : open.models) {
      Device& device = open.scheduler ? open.scheduler->in_use_for(*model) : *model;
      worst = std::max(worst, remeasure_on_model(*folder_, rules, pool_, device, observer_, gives_way));
    }
  }
  return worst;
}

std::vector<DeviceReport> LocalWorkers::devices() const {
  const std::scoped_lock lock(mutex_);
  return reports_;
}

Seconds LocalWorkers::measuring_time() const {
  const std::scoped_lock lock(mutex_);
  Seconds total = measuring_time_of_closed_;
  for (const auto& [backend, open] : backends_) {
    if (open.workload) total += open.workload->measuring_time();
  }
  return total;
}

}  // namespace opjudge
