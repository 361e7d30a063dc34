// A contest that is being served, apart from HTTP: the folder, the uploads, and the threads that judge and report.
#pragma once

#include <thread>

#include "harness/queue/driver.hpp"
#include "harness/queue/scoring_run.hpp"
#include "scoring/ranking/changes.hpp"
#include "service/contest/live_contest.hpp"
#include "service/contest/log.hpp"
#include "service/uploads/admission.hpp"

namespace opjudge::service {

struct ServiceSettings {
  RuleFlags rules;
  DriverSettings driver;
  const TimeSource* time = &system_time();
};

// Any thread may use it.
class Service {
 public:
  // Judging begins at once. Throws InputError for a broken contest, or if the folder is being served.
  Service(const fs::path& results, ServiceSettings settings, Log& log);

  // As the contest's files are now.
  FolderPointer folder() { return contest_.current(); }
  std::string refusal_of_contest() const { return contest_.refusal(); }
  // Those that it judges on.
  Strings backends(const ContestFolder& folder) const { return settings_.driver.backends_of(folder.contest()); }
  const TimeSource& time() const { return *settings_.time; }
  Log& log() const { return log_; }
  Database& database() { return database_; }
  const Uploads& uploads() const { return uploads_; }
  const Driver& driver() const { return driver_; }
  std::uint64_t uploads_taken() const { return uploads_taken_; }

  // Returns once it is in the record, or throws Refusal.
  Admission take(const Team& team, Upload upload, Moment arrival);
  // The upload no longer counts. It stays in the record, and in its team's quota. Throws Refusal.
  void delete_upload(const SubmissionRecord& upload, bool is_test);
  // Of that team and operator, each of which is empty for all.
  void ask_for_rejudging(const std::string& team, const std::string& operator_name);
  // Whether anything that has a result waits to be judged again, for whatever cause.
  bool is_rejudging();
  // The verdicts and ranks that the last rejudging to be asked for has changed. It stays as it is once that has
  // ended.
  std::vector<Change> changes_since_rejudging();

  // Starts nothing more, waits a while for what is running, and brings the reports up to date.
  void wind_down(Seconds patience);

 private:
  void check(const Contest& contest) const;
  void follow_rejudging();
  void keep_reports_current(const std::stop_token& stop);

  const ServiceSettings settings_;
  Log& log_;
  Database database_;
  const Descriptor sole_use_;
  LiveContest contest_;
  Uploads uploads_;
  Driver driver_;
  std::atomic<std::uint64_t> uploads_taken_ = 0;

  struct Rejudging {
    std::string asked_at;
    Leaderboard before;
  };
  std::mutex mutex_;
  std::optional<Rejudging> rejudging_;  // empty once it has ended
  std::vector<Change> rejudging_changes_;

  std::jthread reporting_;
  std::jthread judging_;
};

}  // namespace opjudge::service
