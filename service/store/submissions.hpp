// The submissions that the service has taken, with their files and results.
#pragma once

#include <optional>

#include "scoring/record/record.hpp"
#include "service/store/database.hpp"

namespace opjudge::service {

struct Result {
  Ruling ruling;
  std::optional<double> speedup;
  std::string judged_at;

  static Result of(const Entry& entry);
};

struct StoredSubmission {
  std::int64_t number = 0;  // counts all teams' submissions
  SubmissionRecord record;  // its back ends are those that could judge it, best first
  bool ranked = true;
  std::string content;           // equal for a retry
  std::optional<Result> result;  // empty until it is done
};

// Each of these that is not empty must match.
struct SubmissionFilter {
  std::string id;
  std::string number;
  std::string team;
  std::string operator_name;
  std::optional<bool> ranked;
  bool only_unfinished = false;
  std::int64_t most = -1;  // of the latest
};

// In order of arrival.
std::vector<StoredSubmission> find_submissions(Database& database, const SubmissionFilter& filter);

// Sets its number.
void store_submission(Database& database, StoredSubmission& submission, const FileContents& files);
FileContents stored_files(Database& database, const StoredSubmission& submission);

// The judging is null if the judge could not make one.
void store_result(Database& database, const StoredSubmission& submission, const Result& result,
                  const Judging* judging);
std::optional<Judging> stored_judging(Database& database, const StoredSubmission& submission);

// When those arrived that count against a quota, in order.
Strings counted_arrivals(Database& database, const std::string& team, const std::string& since);

}  // namespace opjudge::service
