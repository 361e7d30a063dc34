// The service's routes. docs/service.md describes them.
#pragma once

#include <semaphore>

#include "service/judging/dispatcher.hpp"
#include "service/web/http.hpp"
#include "service/web/public_board.hpp"
#include "service/web/views.hpp"

namespace opjudge::service {

// What a route works with.
struct Site {
  ServiceState& state;
  Workers& workers;
  Dispatcher& dispatcher;
  PublicBoard public_board{state, false};
  PublicBoard organizers_board{state, true};

  std::counting_semaphore<> unpacking{4};  // bounds the memory that uploads take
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
// Reads the request's form, lets `adjust` change it, and returns once the submission is on the disk and queued.
StoredSubmission take_submission(Site& site, const HttpRequest& request, const Team& team,
                                 const std::function<void(Upload&)>& adjust = {});
// Another team's is not found.
SubmissionView one_submission(Site& site, const Team& caller, const SubmissionFilter& filter);
const OperatorRules& operator_named(const Contest& contest, const std::string& name);

}  // namespace opjudge::service
