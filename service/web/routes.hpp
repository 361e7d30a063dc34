// The service's routes. docs/service.md describes them.
#pragma once

#include "service/contest/live_grades.hpp"
#include "service/contest/public_board.hpp"
#include "service/contest/views.hpp"
#include "service/web/http.hpp"

namespace opjudge::service {

// What a route works with.
struct Site {
  Service& service;
  PublicBoard public_board{service, false};
  PublicBoard organizers_board{service, true};
  LiveGrades grades{service};

  std::mutex mutex;
  std::map<std::string, int> uploads_of_team;
};

struct Route {
  const char* pattern;  // see HttpRequest::matches
  HttpResponse (*answer)(Site& site, const HttpRequest& request);
};

std::vector<Route> public_routes();
std::vector<Route> team_routes();
std::vector<Route> organizer_routes();
std::vector<Route> popcorn_routes();

// All of these throw Refusal.
HttpResponse respond(Site& site, const HttpRequest& request);

Team authenticate(Site& site, const HttpRequest& request);
std::optional<Team> caller_of(Site& site, const HttpRequest& request);  // empty without a valid token
bool is_from_organizer(Site& site, const HttpRequest& request);
// For a route that shows the operators. Until the contest opens, only an organizer may see them.
FolderPointer open_contest(Site& site, const HttpRequest& request);
// Reads the request's form, lets `adjust` change it, and returns once the submission is in the record.
SubmissionView take_submission(Site& site, const HttpRequest& request, const Team& team,
                               const std::function<void(Upload&)>& adjust = {});
// Another team's is not found.
SubmissionView one_submission(Site& site, const Team& caller, const UploadFilter& filter);
const OperatorRules& operator_named(const Contest& contest, const std::string& name);

}  // namespace opjudge::service
