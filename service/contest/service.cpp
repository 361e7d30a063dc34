// A contest that is being served, apart from HTTP.
#include "service/contest/service.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include "harness/results/private_files.hpp"
#include "harness/results/public_view.hpp"

namespace opjudge::service {
namespace {

// The logs of changes are begun anew, since only this service reads them.
Descriptor begin_serving(const fs::path& results) {
  Descriptor lock = lock_against_another_service(results);
  start_change_log(results);
  start_change_log(tests_folder(results));
  return lock;
}

ServiceSettings as_service(ServiceSettings settings) {
  settings.driver.role = DriverRole::service;
  return settings;
}

}  // namespace

Service::Service(const fs::path& results, ServiceSettings settings, Log& log)
    : settings_(as_service(std::move(settings))),
      log_(log),
      database_(results),
      sole_use_(begin_serving(results)),
      contest_(
          fs::absolute(results), settings_.rules,
          [this, results](const Contest& contest) {
            check(contest);
            require_private(contest, {results});
          },
          time(), log),
      uploads_(*folder()),
      driver_(folder(), settings_.driver, log),
      reporting_([this](const std::stop_token& stop) { keep_reports_current(stop); }),
      judging_([this](const std::stop_token& stop) { driver_.serve([this] { return folder(); }, stop); }) {}

void Service::check(const Contest& contest) const {
  if (settings_.driver.backends_of(contest).empty())
    throw InputError("--backend: the contest is judged on " + join(contest.backends) + " only");
  if (contest.limits.confined && !settings_.driver.slurm) require_hidden_while_frozen(contest.participation.times);
}

Admission Service::take(const Team& team, Upload upload, Moment arrival) {
  const FolderPointer current = folder();
  Admission admission = admit(*current, backends(*current), uploads_, database_, team, std::move(upload), arrival);
  const SubmissionRecord& submission = admission.submission;
  if (admission.is_retry) {
    driver_.try_again(team.name);
  } else {
    ++uploads_taken_;
    log_.note(fmt::format("{} {} of {}: queued{}", submission.id(), submission.operator_name, submission.team,
                          admission.is_test ? " as a test" : ""));
  }
  driver_.note_change({{submission.team, submission.operator_name}, admission.is_test});
  return admission;
}

// Nobody may change a result that is closed, or take away a grade that a former partner has earned.
void Service::delete_upload(const SubmissionRecord& upload, bool is_test) {
  const FolderPointer current = folder();
  const StoredRules& rules = current->rules();
  if (!is_test && rules.is_assignment(upload.operator_name))
    throw Refusal(HttpStatus::forbidden,
                  "Work that was handed in for a grade cannot be deleted. Your best version earns the grade, so a "
                  "worse one costs nothing.");
  if (!is_test && rules.times.window_of(upload.team, upload.operator_name).is_closed_at(time().timestamp()))
    throw Refusal(HttpStatus::forbidden, "The deadline has passed, so a ranked submission cannot be deleted.");
  const EntryKey entry{upload.team, upload.operator_name};
  current->record_of(is_test).mark_deleted(upload);
  if (!is_test) current->record().refresh(entry);
  log_.note(fmt::format("{} {} of {}: deleted", upload.id(), upload.operator_name, upload.team));
  driver_.note_change({entry, is_test});
}

void Service::ask_for_rejudging(const std::string& team, const std::string& operator_name) {
  const FolderPointer current = folder();
  const Record& record = current->record();
  Rejudging asked{time().timestamp(), leaderboard_of(current->standing(), current->rules())};
  const Strings judged_on = backends(*current);
  const auto is_judged_here = [&](const JudgingSummary& judging) { return contains(judged_on, judging.backend()); };
  record.for_each_history([&](const StoredHistory& history) {
    if ((!team.empty() && history.team != team) ||
        (!operator_name.empty() && history.operator_name != operator_name))
      return;
    for (const JudgingSummary* judging : judgings_to_ask_for(history, {}, is_judged_here))
      record.ask_for_rejudging(*judging);
  });
  driver_.try_again(team);
  const std::scoped_lock lock(mutex_);
  rejudging_ = std::move(asked);
}

// The record knows before the driver does, and the driver also knows of the frozen board's.
bool Service::is_rejudging() {
  return std::ranges::any_of(folder()->standing().waiting, &WaitingEntry::is_rejudging) ||
         driver_.queue().counts().rejudgings > 0;
}

// The rounds for close entries that come after it are no part of it.
void Service::follow_rejudging() {
  const std::scoped_lock lock(mutex_);
  if (!rejudging_) return;
  const bool has_ended = !is_rejudging();
  const FolderPointer current = folder();
  StandingEntries standing = current->standing();
  std::erase_if(standing.remeasurements,
                [since = rejudging_->asked_at](const Remeasurement& one) { return one.measured_at > since; });
  rejudging_changes_ = changes_between(rejudging_->before, leaderboard_of(standing, current->rules()));
  if (has_ended) rejudging_.reset();
}

std::vector<Change> Service::changes_since_rejudging() {
  follow_rejudging();
  const std::scoped_lock lock(mutex_);
  return rejudging_changes_;
}

// It takes at most a tenth of the time, and holds no lock that an upload or a verdict needs.
void Service::keep_reports_current(const std::stop_token& stop) {
  std::mutex unused;
  std::condition_variable_any stopped;
  ChangeReader changes(folder()->path());
  std::weak_ptr<const ContestFolder> published;
  bool is_behind = true;
  Clock::time_point not_before;
  for (bool is_last = false; !is_last;) {
    std::unique_lock lock(unused);
    is_last = stopped.wait_for(lock, stop, Seconds{0.25}, [&] { return stop.stop_requested(); });
    try {
      const FolderPointer current = folder();
      const bool has_new_rules = published.lock() != current;
      if (has_new_rules) driver_.wake();
      const Changes changed = changes.take();
      is_behind |= has_new_rules || changed.all || !changed.entries.empty();
      const Clock::time_point start = Clock::now();
      if (!is_behind || (start < not_before && !is_last)) continue;
      if (has_new_rules) {
        warn_of_ineffective_decisions(database_, current->rules(), log_);
        publish(current->record(), log_);
        malloc_trim(0);  // what stood under the earlier rules has left holes
      } else {
        write_reports(current->record(), [&] { return current->standing(); }, log_);
      }
      follow_rejudging();
      published = current;
      is_behind = false;
      not_before = start + 10 * (Clock::now() - start);
    } catch (const std::exception& failure) {
      log_.warn(failure.what());
    }
  }
}

void Service::wind_down(Seconds patience) {
  driver_.wind_down();
  for (const auto end = Clock::now() + patience; Clock::now() < end && driver_.queue().counts().running > 0;)
    system_time().sleep(Seconds{0.02});
  reporting_ = {};
}

}  // namespace opjudge::service
