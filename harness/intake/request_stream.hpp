// Judges requests as they come, on warm devices, and replies to each when it is done.
#pragma once

#include <condition_variable>
#include <mutex>

#include "harness/intake/remembered_results.hpp"
#include "harness/intake/request.hpp"
#include "harness/languages/cache.hpp"
#include "harness/queue/scheduler/device_pool.hpp"
#include "harness/queue/scheduler/scheduler.hpp"
#include "harness/sandbox/process/work_folder.hpp"

namespace opjudge {

struct RequestSettings {
  // With that suite's cases, unless it is empty.
  std::function<Contest(Catalogue& catalogue, const std::string& suite)> load_contest;
  Request defaults;
  std::vector<const Backend*> backends;
  DeviceChoice devices;
  bool with_reference = true;
  bool force = false;  // judges again what is remembered
  std::function<Document(SecondLook, const Submission&, const Rules&, const JudgeResult&, Device&)>
      take_second_look;
};

class RequestStream final : Workload {
 public:
  using Replier = std::function<void(const Document& reply)>;  // called by one thread at a time

  RequestStream(RequestSettings settings, Replier reply, Observer& observer);

  // Whatever the line holds, it gets one reply. This waits while many are unanswered, which bounds the memory.
  void take(std::string_view line, std::size_t line_number);
  void refuse(const Document& id, const std::string& cause);
  // Waits for every reply.
  void finish_all();

 private:
  struct LoadedContest {
    Catalogue catalogue;
    Contest contest;
  };
  struct WaitingRequest {
    Document id;
    SubmissionRecord submission;
  };
  // One judging, and all the requests that wait for it.
  struct Pending {
    std::string key;
    std::vector<WaitingRequest> waiting;
    std::unique_ptr<WorkFolder> folder;  // holds a request's `source`
    std::shared_ptr<const Operator> problem;
    std::unique_ptr<OperatorRules> of_operator;
    std::unique_ptr<Contest> contest;  // if the request has limits of its own
    std::string name;                  // of a file whose name can matter; otherwise empty
    SecondLook second_look;
    Document more_keys = Document::object();  // of the reply, from that
    Scheduler* scheduler = nullptr;
    bool has_been_tried_again = false;
    cache::FileClock::time_point since;  // what has been used from then on must stay in the cache
  };

  void accept(Request request, const Document& id);
  const LoadedContest& contest_with(const std::string& suite);
  std::shared_ptr<const Operator> problem_at(const fs::path& path, const ProblemOptions& options);
  std::vector<Device*> devices_of(const Backend& backend);
  bool try_again(const Assignment& assignment);
  Rules rules_for(const Request& request, const fs::path& file, Pending& pending);
  std::vector<const Backend*> backends_for(const Request& request, const fs::path& file) const;
  Scheduler& scheduler_of(const Backend& backend);
  void enqueue(Assignment assignment, Pending pending, Scheduler& scheduler);
  std::vector<WaitingRequest> take_waiting(std::size_t tag);
  void answer(const WaitingRequest& waiting_request, const RememberedResult& result, bool cached,
              const Document& more_keys = Document::object());

  void review(const Assignment& assignment, JudgeResult& result, Device& device, Observer& observer) override;
  void finish(const Assignment& assignment, const JudgeResult& result) override;
  void fail(const Assignment& assignment, const std::exception_ptr& error) override;

  const RequestSettings settings_;
  const Replier reply_;
  Observer& observer_;
  std::map<std::string, LoadedContest> contests_;  // by suite

  struct ReadProblem {
    std::shared_ptr<const Operator> problem;
    std::string digest;  // of its files, when it was read
  };
  std::map<std::pair<fs::path, bool>, ReadProblem> problems_;  // by path, and whether the rules are native
  std::map<const Backend*, Clock::time_point> opened_at_;

  std::mutex reply_mutex_;
  std::mutex mutex_;                        // guards the next three
  std::map<std::size_t, Pending> pending_;  // by the assignment's tag
  std::size_t unanswered_ = 0;
  std::condition_variable answered_;

  std::size_t next_tag_ = 0;
  DevicePool pool_;
  std::map<const Backend*, std::unique_ptr<Scheduler>> schedulers_;  // last, so that their threads end first
};

}  // namespace opjudge
