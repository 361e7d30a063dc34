// Keeps what one device has measured, and has it measured again if the device drifts.
#include "harness/queue/scheduler/drift_monitor.hpp"

#include <fmt/format.h>
#include <span>

#include "base/errors.hpp"

namespace opjudge {
namespace {

std::string noise_on(Device& device) {
  Strings findings;
  for (const Diagnostic& source : device.sources_of_noise())
    findings.push_back(source.subject + ": " + source.finding);
  return printable(join(findings, "; "));
}

}  // namespace

bool DriftMonitor::may_judge(Device& device, Assignment& assignment) {
  const std::scoped_lock lock(mutex_);
  JudgeOptions& options = assignment.rules.options;
  if (!noise_) noise_ = noise_on(device);
  options.noise = *noise_;
  if (!watch_ && options.reference && assignment.submission.program->can_run())
    begin_watch(device, assignment, *options.reference);
  if (!refusal_.empty()) throw Unavailable(refusal_);
  if (!assignment.submission.is_reference) options.doubts = doubts_;
  return !is_set_aside();
}

void DriftMonitor::after_judging(Device& device, const Assignment& assignment, const Entry& entry,
                                 Seconds expected) {
  const std::scoped_lock lock(mutex_);
  if (!watch_ && assignment.submission.is_reference && expected >= interval_ / 30)
    begin_watch(device, assignment, entry);
}

void DriftMonitor::note_measured(const Assignment& assignment, const Entry& entry) {
  const std::scoped_lock lock(mutex_);
  if (!watch_ || !entry.has_times()) return;
  const Measured measured{{entry.team, entry.operator_name}, entry.device, entry.seed, assignment.is_repeat};
  const std::shared_ptr<const Entry>& reference = assignment.rules.options.reference;
  const bool has_outdated_speedup = reference && reference->provenance.judged_at < new_speed_at_;
  if (has_outdated_speedup || is_set_aside() || !refusal_.empty()) {
    workload_.note_drift(measured);
  } else {
    measured_.push_back(measured);
  }
}

void DriftMonitor::begin_watch(Device& device, const Assignment& assignment, const Entry& reference) {
  owner_of_watched_rules_ = assignment.owner;
  watch_.emplace(device, assignment.rules, reference);
  const bool may_differ = reference.provenance.judged_at < work_began_at_ || states_.has_stand_in(watched_);
  if (assignment.submission.is_reference || !may_differ) return;
  const double change = watch_->change_since_reference(device);
  const bool was_in_doubt = std::ranges::any_of(reference.variants, [](auto& one) { return !one.doubts.empty(); });
  if (change == 0 || set_aside(change) || (!was_in_doubt && refuse_new_speed(change))) return;
  const bool is_taken_up = take_up_new_speed(device, device.time().timestamp());
  if (!is_taken_up) doubts_ = {fmt::format("the device had drifted by {:+.0f}%", 100 * change)};
  warn_(fmt::format(
      "the reference's time for {} has changed by {:+.0f}% on {} since {}; {}", assignment.rules.op().name,
      100 * change, device.model(), reference.provenance.judged_at,
      is_taken_up ? "measuring every entry again" : "rejudge measures every entry as the machine is now"));
}

// Times of two speeds must not share a board, so the work is left to the devices that still have the old one.
bool DriftMonitor::set_aside(double change) {
  if (!states_.set_aside(watched_)) return false;
  warn_(fmt::format("the device {} is set aside, since the reference's time differs by {:+.0f}% on it",
                    watched_.facts().identity, 100 * change));
  return true;
}

// A shard or a cluster's job cannot have the others' entries measured again.
bool DriftMonitor::refuse_new_speed(double change) {
  if (has_all_devices_ || !watch_->spoils_ranks(change)) return false;
  refusal_ = fmt::format(
      "the reference's time has changed by {:+.0f}% on {}, so that its times would not fit those of other jobs; "
      "use another machine, or measure every entry again with `opjudge rejudge`",
      100 * change, watched_.model());
  return true;
}

// Returns whether the earlier results are due again. They are not where other machines may still have the old
// speed, nor twice in one spell of work: the device's changes back and forth could then keep it busy for ever.
bool DriftMonitor::take_up_new_speed(const Device& device, const std::string& since) {
  if (!has_all_devices_ || !new_speed_at_.empty() || !watch_->tells_speed()) return false;
  new_speed_at_ = device.time().timestamp();
  workload_.note_new_speed(device, since);
  return true;
}

void DriftMonitor::look_if_due(Device& device) {
  const std::scoped_lock lock(mutex_);
  if (watch_ && !is_set_aside() && watch_->age() >= interval_) look(device);
}

void DriftMonitor::look_at_end_of_work(Device& device) {
  const std::scoped_lock lock(mutex_);
  if (!watch_) return;
  if (is_set_aside()) {
    if (watch_->age() < interval_) return;
    watch_.reset();
    states_.set(watched_, DeviceStates::State::working);
  } else if (watch_->age() < interval_ / 10 || !look(device)) {
    return;
  }
  work_began_at_ = device.time().timestamp();
  new_speed_at_.clear();
  measured_.clear();
  vouched_for_ = 0;
}

// Returns whether the device is as it was.
bool DriftMonitor::look(Device& device) {
  const DriftWatch::Drift drift = watch_->check(device);
  if (drift.change != 0) report(drift, device);
  vouched_for_ = measured_.size();
  return drift.change == 0;
}

void DriftMonitor::report(const DriftWatch::Drift& drift, const Device& device) {
  const std::size_t first = drift.lasting ? 0 : vouched_for_;
  std::size_t due_again = 0;
  for (const Measured& measured : std::span(measured_).subspan(first)) {
    workload_.note_drift(measured);
    if (!measured.is_repeat) ++due_again;
  }
  measured_.resize(first);
  noise_.reset();
  std::string consequence = due_again == 0 ? "its entries have been measured twice, and are marked"
                                           : fmt::format("measuring {} entries again", due_again);
  if (drift.lasting && !set_aside(drift.change) && !refuse_new_speed(drift.change) &&
      take_up_new_speed(device, work_began_at_))
    consequence += ", and those of earlier runs";
  if (!refusal_.empty()) consequence = fmt::format("{} entries are left due", due_again);
  warn_(fmt::format("{} has drifted by {:+.0f}%{}; {}", device.model(), 100 * drift.change,
                    drift.lasting ? "" : " and come back", consequence));
}

}  // namespace opjudge
