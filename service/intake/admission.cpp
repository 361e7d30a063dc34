// Decides whether a submission counts.
#include "service/intake/admission.hpp"

#include <fmt/format.h>

#include "base/moment.hpp"
#include "base/sha256.hpp"
#include "harness/organize/kept_files.hpp"

namespace opjudge::service {
namespace {

void require_open(const Participation& terms, const std::string& team, const std::string& arrival) {
  if (arrival < terms.opens)
    throw Refusal(Status::forbidden, "The contest is not open yet; it opens at " + terms.opens + ".");
  if (const std::string deadline = terms.deadline_of(team); !deadline.empty() && arrival > deadline)
    throw Refusal(Status::forbidden, "The contest is closed; the deadline was " + deadline + ".");
}

void require_quota(Database& database, const Participation& terms, const std::string& team, Moment now) {
  constexpr std::chrono::hours day{24};
  const Strings arrivals = counted_arrivals(database, team, format_timestamp(now - day));
  if (terms.per_day && arrivals.size() >= *terms.per_day) {
    const Moment free_at = parse_moment(arrivals[arrivals.size() - *terms.per_day]) + day;
    throw Refusal(Status::too_many_requests,
                  fmt::format("The quota of {} submissions in 24 hours is used up; the next may be sent at {}.",
                              *terms.per_day, format_timestamp(free_at)),
                  free_at - now);
  }
  const std::string unfinished =
      database.execute("SELECT count(*) FROM submissions WHERE team = ? AND verdict = ''", {team})[0][0];
  if (std::stoull(unfinished) >= terms.queued)
    throw Refusal(
        Status::too_many_requests,
        fmt::format("The quota is {} queued submissions for each team; wait for a verdict.", terms.queued),
        Seconds{10});
}

}  // namespace

Admission admit(Database& database, const Contest& contest, const Team& team, const UploadedEntry& entry,
                bool ranked, Moment arrival) {
  if (team.is_organizer && ranked)
    throw Refusal(Status::forbidden, "An organizer's token can only send tests, which are not ranked.");
  const Sources& sources = entry.sources;
  // A test is worth repeating under other rules.
  Admission admission{
      {.record = {team.name, entry.rules->op->name, format_timestamp(arrival), entry.backends, sources.facts()},
       .ranked = ranked,
       .content = sha256_of_parts({sources.digest(), extension_of(sources.name), ranked ? "" : contest.digest()})}};
  SubmissionRecord& record = admission.submission.record;
  database.transaction([&] {
    SubmissionFilter latest{.team = team.name, .operator_name = record.operator_name, .ranked = ranked, .most = 1};
    for (const StoredSubmission& earlier : find_submissions(database, latest)) {
      if (earlier.content != admission.submission.content ||
          (earlier.result && !is_result(earlier.result->ruling.verdict)))
        continue;
      if (!team.is_organizer) require_open(contest.participation, team.name, earlier.record.submitted_at);
      admission = {earlier, true};
      return;
    }
    if (!team.is_organizer) {
      require_open(contest.participation, team.name, record.submitted_at);
      require_quota(database, contest.participation, team.name, arrival);
    }
    latest.ranked.reset();
    for (const StoredSubmission& earlier : find_submissions(database, latest))
      record.submitted_at = later_than(earlier.record.submitted_at, record.submitted_at);
    store_submission(database, admission.submission, files_to_keep(sources));
  });
  return admission;
}

}  // namespace opjudge::service
