// opjudge's end of one referee, and so of one device.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/errors.hpp"
#include "harness/backends/backend.hpp"
#include "harness/referee/protocol/protocol.hpp"
#include "harness/sandbox/process/child.hpp"

namespace opjudge {

using ProgressListener = std::function<void(const Progress&)>;
inline void ignore_progress(const Progress& /*progress*/) {}

// A profiler around the referee.
struct Wrapping {
  Strings command;  // to which the referee's own is added; may be empty
  Strings variables;
  fs::path log;  // takes all that they print; empty for standard error
};

class UnusableBackend : public Unavailable {
 public:
  UnusableBackend(const Backend& backend, const std::string& cause)
      : Unavailable("the " + backend.name + " back end is not usable: " + cause), cause_(cause) {}

  const char* cause() const { return cause_.what(); }

 private:
  Unavailable cause_;
};

class RefereeLink {
 public:
  // Throws UnusableBackend if this machine has no such back end or device.
  RefereeLink(const Backend& backend, int device, Wrapping wrapping = {});

  // Another referee for the same device, which starts when it is first needed.
  RefereeLink another() const { return {backend_, hello_}; }

  const Backend& backend() const { return backend_; }
  const DeviceFacts& facts() const { return hello_.facts; }
  const std::vector<DeviceFacts>& all_devices() const { return hello_.devices; }
  const std::string& timing() const { return hello_.timing; }

  // Waits until the device is open. Why only --direct can work on it; empty if nothing is in the way.
  std::string obstacle_to_sharing();

  // A referee that fails gives `judge_error`, and is replaced for the next job. Like request(), it throws
  // InputError for a mistake in an operator's Python.
  Outcome judge(const Job& job, const ProgressListener& listener);

  BaselineResult baseline(const BaselineJob& job);

  // For the other messages. `job` says how long to wait, and whom to blame. Throws Unavailable if the referee
  // fails.
  template <class Answer>
  Answer request(const Message& question, const Job& job = {}, const ProgressListener& listener = ignore_progress) {
    const Message answer = ask(question, job, listener);
    if (const auto* failure = std::get_if<Outcome>(&answer)) throw Unavailable(failure->result.status.reason);
    return std::get<Answer>(answer);
  }

  // Lets the referee end by itself, which is when a wrapping writes its report.
  void close();
  // Ends it at once, and so frees its memory. The next job starts another.
  void end() { process_.reset(); }

 private:
  RefereeLink(const Backend& backend, Hello hello) : backend_(backend), hello_(std::move(hello)) {}

  std::optional<Message> receive(Seconds patience, const ProgressListener& listener);
  Hello start(const std::string& which);
  Message ask(const Message& question, const Job& job, const ProgressListener& listener);
  void end_after_failure();
  Status explain_silence(const Job& job, const std::string& last_label);

  const Backend& backend_;
  Wrapping wrapping_;
  std::string interpreter_;  // that runs the referee, from the first job for an operator in Python on
  Hello hello_;              // of the first referee; it never changes, so any thread may read it
  std::optional<Opened> opened_;
  std::optional<Channel> channel_;
  std::unique_ptr<Child> process_;
};

}  // namespace opjudge
