// What came of loading a submission, or of one call.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/quantity.hpp"
#include "harness/backends/output_places.hpp"
#include "harness/runner/messages/messages.hpp"
#include "scoring/entry/verdict.hpp"

namespace opjudge {

// What the runner says of the outputs that a call has returned. Both are empty if it has filled them.
struct Returned {
  std::string account;  // see Report
  std::vector<device::OutputPlace> places;
};

struct Answer {
  Status status;  // its reason is a clause, such as "it exited with status 0"
  Microseconds time{};
  std::string text;  // after loading, the implementation's status; after a call, an error that it left behind
  Microseconds refereed{};  // the time by the second clock, less that clock's own cost
  Microseconds proven{};    // by that clock, with all that a forger could have saved
  device::BareFit bare_fit = device::BareFit::unfit;
  Microseconds bare_leeway{};           // see bare_calls.hpp
  bool outlasted_head_start = false;    // on the host, as a call does that waits for the GPU
  bool disturbed = false;               // another process had the device while the inputs were being made
  std::optional<std::uint64_t> digest;  // of the output sample, when that clock stopped
  Seconds compiling{};                  // how much of the call went to that
  Returned returned;
};

inline Answer answer_of(const Report& report) {
  const std::string text = report.message();
  switch (report.kind) {
    case Report::Kind::unsupported:
      return {.status = {Verdict::unsupported, "it does not implement this variant"}, .text = text};
    case Report::Kind::failed:
      return {{Verdict::runtime_error, text, text}};
    case Report::Kind::out_of_memory:
      return {{Verdict::memory_limit, text, text}};
    case Report::Kind::library_kernel:
      return {
          {Verdict::rule_violation,
           "it ran " + text + ", and where a contest forbids libraries a submission may run only its own kernels",
           text}};
    default:
      return {.time = Microseconds{report.microseconds},
              .text = text,
              .refereed = Microseconds{report.microseconds},
              .proven = Microseconds{report.microseconds},
              .returned = {.account = {report.returned.begin(), std::ranges::find(report.returned, '\0')}}};
  }
}

inline const std::string while_importing = "While it was being imported";

// For a runner that compiles, and has not loaded. What it has said itself begins with the submission's file and
// line.
inline Status failure_to_import(const Answer& answer, const std::string& when = while_importing) {
  const auto& [verdict, reason, quoted] = answer.status;
  if (verdict == Verdict::unsupported) return {verdict, answer.text, answer.text};
  const bool said_itself = verdict == Verdict::runtime_error && !quoted.empty();
  return {verdict == Verdict::runtime_error ? Verdict::compile_error : verdict,
          said_itself ? reason : when + ", " + reason + ".", quoted};
}

}  // namespace opjudge
