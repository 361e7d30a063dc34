// What passes between opjudge and a referee. Both sides are trusted.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/descriptor.hpp"
#include "harness/backends/facts.hpp"
#include "harness/referee/protocol/drawn_checks.hpp"
#include "harness/referee/protocol/limits.hpp"
#include "scoring/entry/entry.hpp"

namespace opjudge {

inline constexpr int referee_socket = 3;

// Of a ranked case.
inline constexpr std::size_t fewest_samples = 7;

// The referee's first message.
struct Hello {
  std::string unavailable;  // why there is no device; empty if there is one
  DeviceFacts facts;
  std::string timing;
  std::vector<DeviceFacts> devices;  // all of the back end's
};

// Its second, once the device is open.
struct Opened {
  std::string obstacle_to_sharing;
};

// What a program's runner does beyond calling it.
struct RunnerTraits {
  // In loading and in calls. So it starts processes, fills caches, and says when its time is a compiler's.
  bool compiles = false;
  bool needs_types = false;    // each call comes with a description of its arguments
  bool traces_itself = false;  // and knows which kernels are the submission's own
};

// How a program's runner starts.
struct Launch {
  std::string object;             // what the runner is to load, in its own terms: a shared object's path, or JSON
  Strings readable;               // what it needs beyond the system's folders, such as the toolchain's libraries
  std::string runner = "runner";  // in the back end's folder
  std::string fork_server;        // the address of the process that it is forked from; empty if it is started anew
  std::string files;              // a folder of which it gets a copy; may be empty
  Strings environment;
  RunnerTraits traits;
  Strings interpreter;  // the command that starts it anew, where it is usually forked
  Strings tool;         // the command of a profiler or a sanitizer to start it under; usually empty
  Strings devices;      // the nodes that such a tool opens

  static Launch of_shared_object(const std::string& path, Strings folders) {
    folders.push_back(path);
    return {path, std::move(folders)};
  }
  // As --direct and some profilers need.
  bool can_run_in_referee() const { return fork_server.empty(); }
};

// One variant of one entry to judge.
struct Job {
  Launch launch;
  std::string plugin;
  std::string interpreter;       // for an operator in Python, which has no plug-in: it runs the referee
  std::string python_task;       // and this is what it loads, as JSON
  std::string reference_object;  // empty if the operator has no default here
  std::string variant;
  std::string seed;
  std::vector<Case> unranked;
  std::vector<Case> ranked;
  Strings datasets;                               // each ranked size is also called once with each of these
  std::map<std::string, std::string> data_files;  // an organizer's own, by dataset
  std::map<std::string, double> tolerance;
  std::map<std::string, double> usual_tolerance;  // the operator's own, which its default is sure to meet
  DrawnChecks drawn;
  Limits limits;
  bool timed = true;
  bool direct = false;
  bool sanitized = false;
  bool shares_device = false;     // with other jobs, in all that is not timed
  bool stops_compilers = false;   // on the host, while it times calls on a GPU
  bool only_small = false;        // for an interpreter: leaves out all other cases, ranked or not
  bool needs_large_pool = false;  // the usual one had no room for the outputs that it returned
  std::string dump;               // a folder for the call that fails; may be empty
  bool dump_first = false;        // and for the first call, until one does

  // The calls with other datasets at the ranked sizes stay.
  void drop_unranked_cases() { unranked = drawn.cases = drawn.below_ranked = {}; }
};

// Sent before each case.
struct Progress {
  double fraction = 0;
  std::string label;
};

// Sent when the referee begins to wait for another's turn at the device, and when that ends.
struct Waiting {
  bool has_begun = false;
};

// Doubts about a time that the machine may have caused, and not the submission.
inline constexpr const char* host_was_busy = "the host was busy";
inline constexpr const char* clock_was_doubted = "its clock was doubted";

struct Outcome {
  VariantResult result;
  std::string implementation;
  std::string output;  // what the submission printed
  Usage usage;
  std::string operator_mistake;  // with its file and line; if there is one, there is no result
  bool was_crowded = false;  // other jobs may be the cause of its failure, so it is to be judged again without them
  bool had_room = true;      // the device had memory and time for one more job beside it
  Seconds waited{0};         // for other jobs' turns at the device
};

struct Repeats {
  int count = 1;
  Seconds patience{1e9};  // no call begins after the calls have taken this long
  bool queued = false;    // also time them with one synchronization for all
  Bytes memory_limit{~std::uint64_t{0}};
};

// The reference on the job's one ranked case.
struct BaselineJob {
  Job job;
  Repeats repeats;
};

struct BaselineResult {
  Status status;
  double work = 0;
  double time_us = 0;    // the median, synchronized after each call
  double queued_us = 0;  // the mean
  int calls = 0;
  std::uint64_t input_digest = 0;
  std::uint64_t output_digest = 0;
  std::vector<double> output_sample;  // from the same places on every back end
};

// Sent empty, and returned filled in.
struct Noise {
  std::vector<Diagnostic> sources;
};

// Two submissions in alternation on the same inputs. The jobs differ only in their launches and limits.
struct Alternation {
  std::array<Job, 2> sides;
};

struct AlternationResult {
  struct Times {
    Case subject;
    std::array<std::vector<double>, 2> microseconds;  // in pairs
  };
  std::array<Status, 2> statuses;
  std::vector<Times> cases;
};

// One call of the job's one ranked case.
struct ProfileJob {
  Job job;
  bool for_profiler =
      false;                // one around the runner, or for a direct job the referee; otherwise the call is traced
  std::string built_files;  // a folder for copies of the code that the runner has compiled; may be empty
};

struct ProfileResult {
  std::vector<Activity> activities;
  std::string obstacle;                                   // why there are none
  double launch_us = 0, moving_us = 0, computing_us = 0;  // the parts of the floor
  std::vector<Figure> counters;                           // on the CPU, where the referee reads them itself
  std::string output;                                     // what the runner and its profiler printed
};

// Sent with no figures, and returned with them.
struct Probe {
  std::size_t bytes = 0;
  bool brief = false;
  std::vector<Figure> figures;
};

// The operator's check, on the job's cases with spoiled outputs. No submission takes part.
struct AuditJob {
  Job job;
};

struct AuditRow {
  std::string spoiled;  // how
  std::string output;   // the buffer's name
  std::size_t tried = 0;
  std::size_t let_through = 0;
  std::string first_case;  // at which it was let through
};

struct AuditResult {
  std::size_t cases = 0;
  std::vector<AuditRow> rows;
  std::string refused_right_answer;  // where, and in which words; empty if the check did not
  Strings unchecked_weights;         // that an entry could leave out
  Strings constant_outputs;          // for which a stored answer passes, beside others that are computed
};

using Message = std::variant<Hello, Opened, Job, Progress, Outcome, BaselineJob, BaselineResult, Noise, Alternation,
                             AlternationResult, ProfileJob, ProfileResult, Probe, AuditJob, AuditResult, Waiting>;

class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  bool send(const Message& message) const;    // false if the other side has gone
  std::optional<Message> receive() const;     // empty if it has, or has been silent too long
  void set_patience(Seconds patience) const;  // zero for no end

 private:
  Descriptor socket_;
};

}  // namespace opjudge
