// Decides whether an upload is taken.
#include "service/uploads/admission.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/moment.hpp"
#include "base/sha256.hpp"
#include "harness/results/kept_files.hpp"
#include "service/store/members.hpp"

namespace opjudge::service {
namespace {

// The judgings of one team's uploads, read as they are asked for.
class Verdicts {
 public:
  explicit Verdicts(const ContestFolder& folder) : folder_(folder) {}

  std::vector<const JudgingSummary*> of(const UploadKey& upload) {
    const auto [known, is_new] = histories_.try_emplace({upload.entry.operator_name, upload.is_test});
    TeamHistory& history = known->second;
    if (is_new) history = folder_.record_of(upload.is_test).history(upload.entry.team, upload.entry.operator_name);
    std::vector<const JudgingSummary*> found;
    for (auto [place, end] = history.judgings_by_arrival.equal_range(upload.submitted_at); place != end; ++place)
      found.push_back(&history.judgings[place->second]);
    return found;
  }

  bool has_only_failures_of_the_judge(const UploadKey& upload) {
    const std::vector<const JudgingSummary*> judgings = of(upload);
    return !judgings.empty() &&
           std::ranges::none_of(judgings, [](const JudgingSummary* one) { return is_result(one->status.verdict); });
  }

 private:
  const ContestFolder& folder_;
  std::map<std::pair<std::string, bool>, TeamHistory> histories_;
};

// With no operator's name yet, it refuses only what it would refuse for all.
std::optional<Refusal> refusal_by_times(const ContestTimes& times, const std::string& team,
                                        const std::string& operator_name, const std::string& arrival) {
  const bool is_for_all = times.of_operators.empty();
  const bool is_undecided = operator_name.empty() && !is_for_all;
  const Window window =
      is_undecided ? Window{.opens = times.first_opening()} : times.window_of(team, operator_name);
  const std::string subject = is_for_all || is_undecided ? "The contest" : operator_name;
  if (arrival < window.opens)
    return Refusal(HttpStatus::forbidden, subject + " is not open yet; it opens at " + window.opens + ".");
  if (!window.is_closed_at(arrival)) return std::nullopt;
  const std::string late =
      window.closes > window.deadline ? ", and late work was taken until " + window.closes : "";
  return Refusal(HttpStatus::forbidden, subject + " is closed; the deadline was " + window.deadline + late + ".");
}

// The record is read only once the quota seems to be used up. An upload that a wrong clock has put in the future is
// in no day that ends now.
std::optional<Refusal> refusal_by_day(const TeamUploads& uploads, std::size_t per_day, Moment now,
                                      Verdicts& verdicts) {
  constexpr std::chrono::hours day{24};
  const std::string start = format_timestamp(now - day);
  const std::string end = format_timestamp(now + std::chrono::minutes(10));
  std::vector<const UploadKey*> counted;  // the latest first
  for (const UploadKey* upload : std::views::reverse(uploads.all)) {
    if (upload->submitted_at > start && upload->submitted_at <= end) counted.push_back(upload);
  }
  if (counted.size() < per_day) return std::nullopt;
  std::erase_if(counted, [&](const UploadKey* upload) { return verdicts.has_only_failures_of_the_judge(*upload); });
  if (counted.size() < per_day) return std::nullopt;
  const Moment free_at = parse_moment(counted[per_day - 1]->submitted_at) + day;
  return Refusal(HttpStatus::too_many_requests,
                 fmt::format("The quota of {} submissions in 24 hours is used up; the next may be sent at {}.",
                             per_day, format_timestamp(free_at)),
                 free_at - now);
}

// What waits for an operator that has left the contest holds no place.
std::optional<Refusal> refusal_by_queue(TeamUploads& uploads, const Contest& contest, Verdicts& verdicts) {
  const std::size_t most = contest.participation.queued;
  if (uploads.unfinished.size() < most) return std::nullopt;
  std::erase_if(uploads.unfinished, [&](const UploadKey* upload) { return !verdicts.of(*upload).empty(); });
  const auto is_queued = [&](const UploadKey* upload) {
    return contest.find(upload->entry.operator_name) != nullptr;
  };
  if (std::cmp_less(std::ranges::count_if(uploads.unfinished, is_queued), most)) return std::nullopt;
  return Refusal(HttpStatus::too_many_requests,
                 fmt::format("The quota is {} queued submissions for each team; wait for a verdict.", most),
                 Seconds{10});
}

std::optional<Refusal> refusal_of_new(const ContestFolder& folder, const Team& team, TeamUploads& uploads,
                                      Moment arrival) {
  if (team.is_organizer) return std::nullopt;
  const Participation& terms = folder.contest().participation;
  Verdicts verdicts(folder);
  std::optional<Refusal> refusal = refusal_by_times(terms.times, team.name, "", format_timestamp(arrival));
  if (!refusal && terms.per_day) refusal = refusal_by_day(uploads, *terms.per_day, arrival, verdicts);
  return refusal ? refusal : refusal_by_queue(uploads, folder.contest(), verdicts);
}

// It tells without reading any source.
bool may_be_retry(const Upload& upload, const TeamUploads& uploads) {
  return std::ranges::any_of(upload.files, [&](const UploadedFile& file) {
    const std::string hash = sha256_hex(file.bytes);
    return std::ranges::any_of(uploads.latest,
                               [&](const auto& latest) { return latest.second.source.sha256 == hash; });
  });
}

// A ranked upload is judged again whenever the rules change. A test is not, so it is worth sending again.
bool is_retry_of(const SubmissionRecord& earlier, const Admission& sent, const ContestFolder& folder,
                 const Team& team) {
  if (!same_source(earlier.source, sent.submission.source)) return false;
  if (sent.submission.wants_profile && !earlier.wants_profile) return false;
  if (!team.is_organizer &&
      refusal_by_times(folder.rules().times, team.name, earlier.operator_name, earlier.submitted_at))
    return false;
  const TeamHistory history = folder.record_of(sent.is_test).history(earlier.team, earlier.operator_name);
  // A file from a tree may have come between the two.
  if (history.submissions.empty() || history.submissions.back().id() != earlier.id()) return false;
  if (!history.submissions.back().deleted_at.empty()) return false;
  if (!sent.is_test) return true;
  const std::vector<const JudgingSummary*> judgings = history.judgings_of(earlier);
  return judgings.empty() || RecordedRequirements(folder.record(), folder.rules()).is_current(*judgings.back());
}

// That member has no part in the earlier upload, so the same file is new work for them.
bool has_new_member_since(const SubmissionRecord& earlier, Database& database) {
  return std::ranges::any_of(periods_of_members(database)[folded(earlier.team)],
                             [&](const Period& period) { return period.from > earlier.submitted_at; });
}

}  // namespace

Admission admit(const ContestFolder& folder, const Strings& backends, Uploads& uploads, Database& database,
                const Team& team, Upload upload, Moment arrival) {
  const bool is_test = !upload.ranked;
  if (team.is_organizer && !is_test)
    throw Refusal(HttpStatus::forbidden, "An organizer's token can only send tests, which are not ranked.");
  TeamUploads& own = uploads.of_team(team.name);
  const std::scoped_lock turn(own.mutex);
  const Contest& contest = folder.contest();
  const ContestTimes& times = contest.participation.times;
  const std::optional<Refusal> refusal = refusal_of_new(folder, team, own, arrival);
  const bool is_early = !team.is_organizer && format_timestamp(arrival) < times.first_opening();
  if (refusal && (own.latest.empty() || is_early)) throw Refusal(*refusal);
  unpack_if_archive(upload, contest.limits.source_size);
  if (refusal && !may_be_retry(upload, own)) throw Refusal(*refusal);

  UploadedEntry entry = read_upload(upload, *folder.loaded()->catalogue, contest, backends);
  const std::string& operator_name = entry.rules->op->name;
  Admission admission{{team.name, operator_name, format_timestamp(arrival), entry.backends, entry.sources.facts()},
                      is_test};
  admission.submission.wants_profile = upload.wants_profile;
  const fs::path& results = folder.record_of(is_test).path();
  const auto earlier = own.latest.find({operator_name, is_test});
  const std::optional<Refusal> untimely =
      team.is_organizer ? std::nullopt
                        : refusal_by_times(times, team.name, operator_name, format_timestamp(arrival));
  if (earlier != own.latest.end() && is_retry_of(earlier->second, admission, folder, team) &&
      (untimely || is_test || !has_new_member_since(earlier->second, database))) {
    entry.sources.name = earlier->second.source.file;
    keep_sources(results, earlier->second.source.digest, files_to_keep(entry.sources));  // mends a lost copy
    return {earlier->second, is_test, true};
  }
  if (untimely) throw Refusal(*untimely);
  if (refusal) throw Refusal(*refusal);

  SubmissionRecord& submission = admission.submission;
  submission.follow(own.last_order[operator_name]);
  submission.upload = uploads.take_number();
  write_submission(results, submission, files_to_keep(entry.sources));
  uploads.add(submission, is_test);
  return admission;
}

}  // namespace opjudge::service
