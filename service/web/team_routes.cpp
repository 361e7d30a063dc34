// The routes for a team's own submissions.
#include <nlohmann/json.hpp>

#include "service/web/routes.hpp"

namespace opjudge::service {
namespace {

HttpResponse describe_team(Site& site, const HttpRequest& request) {
  const Team team = authenticate(site, request);
  const std::string deadline = site.state.contest.current().contest.participation.deadline_of(team.name);
  return json_response({{"team", team.name},
                        {"organizer", team.is_organizer},
                        {"deadline", deadline.empty() ? Document() : Document(deadline)}});
}

// Nothing that could fail follows the storing.
HttpResponse post_submission(Site& site, const HttpRequest& request) {
  const StoredSubmission stored = take_submission(site, request, authenticate(site, request));
  return json_response(submission_document({stored, site.state.queue.find(stored.number)}), Status::accepted);
}

HttpResponse list_submissions(Site& site, const HttpRequest& request) {
  Document list = Document::array();
  for (const SubmissionView& view : view_submissions(site.state, authenticate(site, request),
                                                     {.team = request.parameter("team"),
                                                      .operator_name = request.parameter("operator"),
                                                      .most = request.count_parameter("limit", 5000)},
                                                     false))
    list.push_back(submission_document(view));
  return json_response(list);
}

HttpResponse get_submission(Site& site, const HttpRequest& request) {
  constexpr std::int64_t longest_wait = 5;
  const Team team = authenticate(site, request);
  const SubmissionFilter filter{.id = request.segment(3)};
  SubmissionView view = one_submission(site, team, filter);
  if (const std::int64_t wait = std::min(request.count_parameter("wait", 0), longest_wait);
      view.queued && wait > 0) {
    site.state.queue.wait_until_gone(view.stored.number, std::chrono::seconds(wait));
    view = one_submission(site, team, filter);
  }
  return json_response(submission_document(view));
}

HttpResponse get_files(Site& site, const HttpRequest& request) {
  const SubmissionView view = one_submission(site, authenticate(site, request), {.id = request.segment(3)});
  return json_response(stored_files(site.state.database, view.stored));
}

}  // namespace

std::vector<Route> team_routes() {
  return {{"GET /api/v1/team", describe_team},
          {"POST /api/v1/submissions", post_submission},
          {"GET /api/v1/submissions", list_submissions},
          {"GET /api/v1/submissions/*", get_submission},
          {"GET /api/v1/submissions/*/files", get_files}};
}

}  // namespace opjudge::service
