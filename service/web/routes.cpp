// Finds a request's route, and has the steps that several routes share.
#include "service/web/routes.hpp"

#include "service/intake/admission.hpp"

namespace opjudge::service {
namespace {

// Counts one of a team's uploads for as long as it lives.
class UploadUnderWay {
 public:
  UploadUnderWay(Site& site, const std::string& team) : site_(site), team_(team) {
    constexpr int most = 32;
    const std::scoped_lock lock(site.mutex);
    if (site.uploads_of_team[team] >= most)
      throw Refusal(Status::too_many_requests, "A team may have at most 32 uploads under way.", Seconds{1});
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

HttpResponse follow_route(Site& site, const HttpRequest& request) {
  static const std::array groups{public_routes(), team_routes(), organizer_routes(), popcorn_routes()};
  Strings allowed;
  for (const std::vector<Route>& routes : groups) {
    for (const Route& route : routes) {
      if (request.matches(route.pattern)) return route.answer(site, request);
      if (request.has_path_of(route.pattern)) allowed.push_back(split(route.pattern, ' ').front());
    }
  }
  if (allowed.empty()) throw Refusal(Status::not_found, "There is nothing at this address.");
  HttpResponse response =
      refusal_response({Status::method_not_allowed, "This address takes only " + join(allowed) + "."});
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
    site.state.log.warn(std::string("a request failed: ") + failure.what());
    throw Refusal(Status::unavailable, "The service could not do this just now, and its log says why. Try again.",
                  Seconds{5});
  }
}

Team authenticate(Site& site, const HttpRequest& request) {
  constexpr std::string_view scheme = "bearer ";
  const std::string authorization = request.header("Authorization");
  const std::string token(trim(lowercase(authorization).starts_with(scheme) ? authorization.substr(scheme.size())
                                                                            : request.header("X-Popcorn-Cli-Id")));
  if (token.empty())
    throw Refusal(Status::unauthorized, "This needs a team's token, in the header 'Authorization: Bearer TOKEN'.");
  const std::optional<Team> team = team_with_token(site.state.database, token);
  if (!team) throw Refusal(Status::unauthorized, "The token is unknown, or has been revoked.");
  return *team;
}

// It arrives with its last byte, so that a slow upload cannot hold the deadline open.
StoredSubmission take_submission(Site& site, const HttpRequest& request, const Team& team,
                                 const std::function<void(Upload&)>& adjust) {
  const UploadUnderWay under_way(site, team.name);
  const ContestVersion& version = site.state.contest.current();
  Upload upload = request.read_form(version.contest.limits.source_size);
  const Moment arrival = system_time().time_of_day();
  if (adjust) adjust(upload);
  const bool ranked = upload.ranked;

  site.unpacking.acquire();
  const auto release = [](Site* held) { held->unpacking.release(); };
  const std::unique_ptr<Site, decltype(release)> turn(&site, release);
  const UploadedEntry entry = read_upload(std::move(upload), version.catalogue, version.contest, version.backends);
  const Admission admission = admit(site.state.database, version.contest, team, entry, ranked, arrival);
  if (!admission.is_retry) {
    ++site.state.submissions_taken;
    site.state.enqueue(admission.submission);
  }
  return admission.submission;
}

SubmissionView one_submission(Site& site, const Team& caller, const SubmissionFilter& filter) {
  std::vector<SubmissionView> found = view_submissions(site.state, caller, filter, true);
  if (found.empty()) throw Refusal(Status::not_found, "Your team has no such submission.");
  return std::move(found.front());
}

const OperatorRules& operator_named(const Contest& contest, const std::string& name) {
  const OperatorRules* rules = contest.find(lowercase(name));
  if (rules == nullptr)
    throw Refusal(Status::not_found, "The contest has no operator '" + shorten(name, 80) + "'.");
  return *rules;
}

}  // namespace opjudge::service
