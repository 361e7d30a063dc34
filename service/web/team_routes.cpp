// The routes for a team's own submissions.
#include <nlohmann/json.hpp>

#include "service/web/routes.hpp"

namespace opjudge::service {
namespace {

HttpResponse describe_team(Site& site, const HttpRequest& request) {
  const Team team = authenticate(site, request);
  const FolderPointer folder = site.service.folder();
  const StoredRules& rules = folder->rules();
  const Disqualification* ban = rules.ranking.disqualification_of(team.name);
  Document document{{"team", team.name},
                    {"organizer", team.is_organizer},
                    {"disqualified", ban != nullptr ? Document(ban->reason) : Document()},
                    {"deadline", text_or_null(rules.times.deadline_of(team.name))}};
  const auto is_assignment = [&](const RankedOperator& one) { return rules.is_assignment(one.name); };
  if (!rules.grading.adjusted.empty() || std::ranges::any_of(rules.ranking.operators, is_assignment))
    document["grades"] = site.grades.of(team.name);
  return json_response(document);
}

HttpResponse list_grades(Site& site, const HttpRequest& request) {
  return json_response(site.grades.of(authenticate(site, request).name));
}

HttpResponse post_submission(Site& site, const HttpRequest& request) {
  const Team team = authenticate(site, request);
  const std::vector<UploadKey> latest = site.service.uploads().find({.team = team.name, .most = 1});
  const SubmissionView view = take_submission(site, request, team);
  Document document = submission_document(view);
  if (!latest.empty() && view.submission.upload <= latest.front().number) document["sent_before"] = true;
  return json_response(document, HttpStatus::accepted);
}

HttpResponse list_submissions(Site& site, const HttpRequest& request) {
  Document list = Document::array();
  for (const SubmissionView& view :
       view_submissions(site.service, authenticate(site, request),
                        {.team = request.parameter("team"),
                         .operator_name = request.parameter("operator"),
                         .most = static_cast<std::size_t>(request.count_parameter("limit", 5000))},
                        false))
    list.push_back(submission_document(view));
  return json_response(list);
}

HttpResponse get_submission(Site& site, const HttpRequest& request) {
  constexpr std::int64_t longest_wait = 5;
  const Team team = authenticate(site, request);
  const Clock::time_point deadline =
      Clock::now() + std::chrono::seconds(std::min(request.count_parameter("wait", 0), longest_wait));
  const Driver& driver = site.service.driver();
  const UploadFilter filter{.id = request.segment(3)};
  const std::vector<UploadKey> keys = site.service.uploads().find(filter);
  const std::string owner = keys.empty() ? "" : keys.front().entry.team;
  for (;;) {
    const std::uint64_t reviews = driver.reviews_of(owner);
    const SubmissionView view = one_submission(site, team, filter);
    if (view.is_done() || Clock::now() >= deadline) return json_response(submission_document(view));
    driver.wait_for_review_after(reviews, owner, deadline);
  }
}

HttpResponse get_files(Site& site, const HttpRequest& request) {
  const SubmissionView view = one_submission(site, authenticate(site, request), {.id = request.segment(3)});
  return json_response(files_of(site.service, view));
}

}  // namespace

std::vector<Route> team_routes() {
  return {{"GET /api/v1/team", describe_team},           {"GET /api/v1/grades", list_grades},
          {"POST /api/v1/submissions", post_submission}, {"GET /api/v1/submissions", list_submissions},
          {"GET /api/v1/submissions/*", get_submission}, {"GET /api/v1/submissions/*/files", get_files}};
}

}  // namespace opjudge::service
