// The thread that hands queued submissions to the workers, keeps the folder's reports up to date, and has close
// entries measured again while nothing waits.
#pragma once

#include <thread>

#include "service/judging/workers.hpp"

namespace opjudge::service {

class Dispatcher {
 public:
  Dispatcher(ServiceState& state, Workers& workers);

  // With those flags for `opjudge rejudge`. False if one is under way.
  bool ask_for_rejudge(Strings flags);
  bool is_rejudging() const;

  // Starts nothing more, and waits a while for what is running. What is left stays queued in the database.
  void stop(Seconds patience);

 private:
  void run(const std::stop_token& stop);
  void start_submissions();
  void tend_rejudging();
  void publish_if_changed();

  ServiceState& state_;
  Workers& workers_;

  mutable std::mutex mutex_;
  std::optional<Strings> rejudge_flags_;  // until it has ended
  bool rejudge_begun_ = false;

  bool has_close_entries_ = false, measures_close_entries_ = false;
  Clock::time_point idle_since_ = Clock::now(), publish_after_;
  std::pair<std::uint64_t, const ContestVersion*> published_;
  std::uint64_t released_after_ = 0;  // the change of the record after which the cache was last trimmed
  std::atomic<bool> stopping_ = false;
  std::jthread thread_;
};

}  // namespace opjudge::service
