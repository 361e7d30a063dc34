// One submission that is to be judged on one model of device.
#pragma once

#include "scoring/record/due.hpp"

namespace opjudge {

// The judge tries so often before it records its own failure.
inline constexpr int most_tries = 3;

// A team's ranked submissions for an operator, or its tests.
struct HistoryKey {
  EntryKey entry;
  bool is_test = false;

  friend auto operator<=>(const HistoryKey&, const HistoryKey&) = default;
};

struct DueJudging {
  SubmissionRecord submission;
  bool is_test = false;
  std::string backend;
  std::string model;  // empty where no device is known
  Why why = Why::first_submission;
  bool is_new_upload = false;
  int tries = 0;  // so far
  // The reference is not sent in, so its id changes until it is in the record.
  std::string id = is_reference() ? submission.operator_name : submission.id();

  static DueJudging of(const DueSubmission& due, bool is_test, const std::string& backend,
                       const std::string& model) {
    return {*due.submission, is_test, backend, model, due.why, due.is_new_upload};
  }
  bool is_reference() const { return submission.team == reference_team; }
  HistoryKey history() const { return {{submission.team, submission.operator_name}, is_test}; }
};

}  // namespace opjudge
