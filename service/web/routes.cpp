// Finds a request's route, and has the steps that several routes share.
#include "service/web/routes.hpp"

#include "harness/results/public_view.hpp"

namespace opjudge::service {
namespace {

// Counts one of a team's uploads for as long as it lives.
class UploadUnderWay {
 public:
  UploadUnderWay(Site& site, const std::string& team) : site_(site), team_(team) {
    constexpr int most = 32;
    const std::scoped_lock lock(site.mutex);
    if (site.uploads_of_team[team] >= most)
      throw Refusal(HttpStatus::too_many_requests, "A team may have at most 32 uploads under way.", Seconds{1});
    ++site.uploads_of_team[team];
  }
  UploadUnderWay(const UploadUnderWay&) = delete;
  UploadUnderWay& operator=(const UploadUnderWay&) = delete;
  ~UploadUnderWay() {
    const std::scoped_lock lock(site_.mutex);
    --site_.uploads_of_team[team_];
  }

 private:
  Site& site_;
  const std::string& team_;
};

// Empty if it has none.
std::string token_of(const HttpRequest& request) {
  constexpr std::string_view scheme = "bearer ";
  const std::string authorization = request.header("Authorization");
  return std::string(trim(lowercase(authorization).starts_with(scheme) ? authorization.substr(scheme.size())
                                                                       : request.header("X-Popcorn-Cli-Id")));
}

HttpResponse follow_route(Site& site, const HttpRequest& request) {
  static const std::array groups{public_routes(), team_routes(), organizer_routes(), popcorn_routes()};
  Strings allowed;
  for (const std::vector<Route>& routes : groups) {
    for (const Route& route : routes) {
      if (request.matches(route.pattern)) return route.answer(site, request);
      if (request.has_path_of(route.pattern)) allowed.push_back(split(route.pattern, ' ').front());
    }
  }
  if (allowed.empty()) throw Refusal(HttpStatus::not_found, "There is nothing at this address.");
  HttpResponse response =
      refusal_response({HttpStatus::method_not_allowed, "This address takes only " + join(allowed) + "."});
  response.headers["Allow"] = join(allowed);
  return response;
}

}  // namespace

HttpResponse respond(Site& site, const HttpRequest& request) {
  try {
    return follow_route(site, request);
  } catch (const Refusal&) {
    throw;
  } catch (const std::exception& failure) {
    site.service.log().warn(std::string("a request failed: ") + failure.what());
    throw Refusal(HttpStatus::unavailable,
                  "The service could not do this just now, and its log says why. Try again.", Seconds{5});
  }
}

Team authenticate(Site& site, const HttpRequest& request) {
  const std::string token = token_of(request);
  if (token.empty())
    throw Refusal(HttpStatus::unauthorized,
                  "This needs a team's token, in the header 'Authorization: Bearer TOKEN'.");
  const std::optional<Team> team = team_with_token(site.service.database(), token);
  if (!team) throw Refusal(HttpStatus::unauthorized, "The token is unknown, or has been revoked.");
  return *team;
}

std::optional<Team> caller_of(Site& site, const HttpRequest& request) {
  const std::string token = token_of(request);
  return token.empty() ? std::nullopt : team_with_token(site.service.database(), token);
}

bool is_from_organizer(Site& site, const HttpRequest& request) {
  return caller_of(site, request).value_or(Team{}).is_organizer;
}

FolderPointer open_contest(Site& site, const HttpRequest& request) {
  FolderPointer folder = site.service.folder();
  const ContestTimes& times = folder->rules().times;
  if (!has_opened(times, site.service.time().timestamp()) && !is_from_organizer(site, request))
    throw Refusal(HttpStatus::forbidden, "The contest is not open yet; it opens at " + times.first_opening() + ".");
  return folder;
}

// It arrives with its last byte, so that a slow upload cannot hold the deadline open.
SubmissionView take_submission(Site& site, const HttpRequest& request, const Team& team,
                               const std::function<void(Upload&)>& adjust) {
  const UploadUnderWay under_way(site, team.name);
  const Bytes limit = site.service.folder()->contest().limits.source_size;
  Upload upload = request.read_form(limit);
  const Moment arrival = site.service.time().time_of_day();
  if (adjust) adjust(upload);
  const Admission admission = site.service.take(team, std::move(upload), arrival);
  if (!admission.is_retry) return view_of_new(site.service, admission);
  return view_submissions(site.service, team, {.id = admission.submission.id()}, false).at(0);
}

SubmissionView one_submission(Site& site, const Team& caller, const UploadFilter& filter) {
  std::vector<SubmissionView> found = view_submissions(site.service, caller, filter, true);
  if (found.empty()) throw Refusal(HttpStatus::not_found, "Your team has no such submission.");
  return std::move(found.front());
}

const OperatorRules& operator_named(const Contest& contest, const std::string& name) {
  const OperatorRules* rules = contest.find(lowercase(name));
  if (rules == nullptr)
    throw Refusal(HttpStatus::not_found, "The contest has no operator '" + shorten(name, 80) + "'.");
  return *rules;
}

}  // namespace opjudge::service
