// The referee's way to a submission: through a frozen runner, or with --direct in its own process.
#pragma once

#include <memory>
#include <string>

#include "harness/checks/workspace.hpp"
#include "harness/protocol/protocol.hpp"
#include "harness/referee/device_context.hpp"
#include "harness/runner/messages.hpp"

namespace opjudge {

struct Answer {
  Ruling ruling;  // its reason is a clause, such as "it exited with status 0"
  Microseconds time{};
  std::string text;  // after loading, the implementation's status; after a call, an error that it left behind
  Microseconds refereed{};              // the time by the second clock, less that clock's own cost
  bool disturbed = false;               // another process had the device while the inputs were being made
  std::optional<std::uint64_t> digest;  // of the output sample, when that clock stopped
};

struct Control {
  Microseconds delay{};    // of the second clock: the third quartile
  bool disturbed = false;  // in most of the calls
};

class Caller {
 public:
  virtual ~Caller() = default;

  // Whether load() would still have to wait for a runner, which takes long to open a GPU.
  virtual bool is_starting() const { return false; }
  virtual Answer load() = 0;
  // Before the inputs of a call that will count are filled.
  virtual void expect_call() {}
  virtual Answer call(const Call& call, bool ranked_size, Seconds limit) = 0;
  // Makes trusted calls of that length in another runner.
  virtual Control control(Microseconds /*length*/) { return {}; }
  // Ends the submission, and returns what it printed.
  virtual std::string finish() = 0;
  virtual Usage usage() const { return {}; }
  virtual std::int64_t threads() const { return 0; }
};

std::unique_ptr<Caller> make_frozen_runner(const Job& job, const DeviceContext& context, const Workspace& workspace,
                                           std::size_t spare_bytes);
std::unique_ptr<Caller> make_direct_caller(const Job& job);

// The one of those two that the job asks for.
inline std::unique_ptr<Caller> make_caller(const Job& job, const DeviceContext& context, const Workspace& workspace,
                                           const std::vector<Plan>& plans) {
  return job.direct ? make_direct_caller(job) : make_frozen_runner(job, context, workspace, spare_for(plans));
}

inline Answer answer_of(const Report& report) {
  switch (report.kind) {
    case Report::Kind::unsupported:
      return {{Verdict::unsupported, "it does not implement this variant"}};
    case Report::Kind::failed:
      return {{Verdict::runtime_error, report.message(), report.message()}};
    case Report::Kind::out_of_memory:
      return {{Verdict::memory_limit, report.message(), report.message()}};
    default:
      return {{}, Microseconds{report.microseconds}, report.message(), Microseconds{report.microseconds}};
  }
}

inline Ruling failure_to_load(const Answer& loaded) {
  if (loaded.ruling.verdict == Verdict::unsupported)
    return {Verdict::unsupported, "This variant is not implemented."};
  return {loaded.ruling.verdict, "Before the first call, in a constructor, " + loaded.ruling.reason + ".",
          loaded.ruling.quoted};
}

// Loading runs the submission's constructors, and also reads libraries that may be large.
inline Seconds load_time_limit(const Limits& limits) { return limits.call_time + Seconds{2}; }

}  // namespace opjudge
