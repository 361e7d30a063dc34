// Keeps what one device has measured, and has it measured again if the device drifts.
#include "harness/queue/scheduler/drift_monitor.hpp"

#include <fmt/format.h>
#include <span>

namespace opjudge {
namespace {

std::string noise_on(Device& device) {
  Strings findings;
  for (const Diagnostic& source : device.sources_of_noise())
    findings.push_back(source.subject + ": " + source.finding);
  return printable(join(findings, "; "));
}

}  // namespace

void DriftMonitor::before_judging(Device& device, Assignment& assignment) {
  const std::scoped_lock lock(mutex_);
  JudgeOptions& options = assignment.rules.options;
  if (!noise_) noise_ = noise_on(device);
  options.noise = *noise_;
  if (!watch_ && options.reference && assignment.submission.program->can_run())
    begin_watch(device, assignment, *options.reference);
  if (!assignment.submission.is_reference) options.doubts = doubts_;
}

void DriftMonitor::after_judging(Device& device, const Assignment& assignment, const Entry& entry,
                                 Seconds expected) {
  const std::scoped_lock lock(mutex_);
  if (!watch_ && assignment.submission.is_reference && expected >= interval_ / 30)
    begin_watch(device, assignment, entry);
}

void DriftMonitor::note_measured(const Assignment& assignment, const Entry& entry) {
  const std::scoped_lock lock(mutex_);
  if (watch_ && entry.has_times())
    measured_.push_back({{entry.team, entry.operator_name}, entry.device, entry.seed, assignment.is_repeat});
}

void DriftMonitor::begin_watch(Device& device, const Assignment& assignment, const Entry& reference) {
  owner_of_watched_rules_ = assignment.owner;
  const double change = watch_.emplace(device, assignment.rules, reference).change_since_reference();
  if (change == 0 || reference.provenance.judged_at >= began_at_) return;
  doubts_ = {fmt::format("the device had drifted by {:+.0f}%", 100 * change)};
  warn_(fmt::format(
      "the reference's time for {} has changed by {:+.0f}% on {} since {}; rejudge measures every entry as "
      "the machine is now",
      assignment.rules.op().name, 100 * change, device.model(), reference.provenance.judged_at));
}

void DriftMonitor::look_if_due(Device& device) {
  const std::scoped_lock lock(mutex_);
  look_after(interval_, device);
}

void DriftMonitor::look_at_end_of_work(Device& device) {
  const std::scoped_lock lock(mutex_);
  if (!look_after(interval_ / 10, device)) return;
  measured_.clear();
  vouched_for_ = 0;
}

// Returns whether the last reading was that old.
bool DriftMonitor::look_after(Seconds age, Device& device) {
  if (!watch_ || watch_->age() < age) return false;
  const DriftWatch::Drift drift = watch_->check(device);
  if (drift.change != 0) report(drift, device);
  vouched_for_ = measured_.size();
  return true;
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
  const std::string consequence = due_again == 0 ? "its entries have been measured twice, and are marked"
                                                 : fmt::format("measuring {} entries again", due_again);
  warn_(fmt::format("{} has drifted by {:+.0f}%{}; {}", device.model(), 100 * drift.change,
                    drift.lasting ? "" : " and come back", consequence));
}

}  // namespace opjudge
