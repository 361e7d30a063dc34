// The routes that need an organizer's token.
#include <nlohmann/json.hpp>

#include "service/web/routes.hpp"

namespace opjudge::service {
namespace {

void require_organizer(Site& site, const HttpRequest& request) {
  if (!authenticate(site, request).is_organizer)
    throw Refusal(Status::forbidden, "This needs an organizer's token.");
}

HttpResponse overview(Site& site, const HttpRequest& request) {
  require_organizer(site, request);
  Document document{{"queue", Document::array()},
                    {"devices", Document::array()},
                    {"frozen", !frozen_at(site.state).empty()},
                    {"contest_refusal", site.state.contest.refusal()},
                    {"rejudging", site.dispatcher.is_rejudging()},
                    {"rejudge_log", shorten(read_if_present(rejudge_log(site.state.folder)), 100'000)}};
  for (const QueuedSubmission& one : site.state.queue.all())
    document["queue"].push_back({{"id", one.id},
                                 {"team", one.team},
                                 {"state", one.running ? "running" : "queued"},
                                 {"position", one.position}});
  for (const DeviceReport& device : site.workers.devices())
    document["devices"].push_back(
        {{"backend", device.backend}, {"device", device.model}, {"obstacle", device.obstacle}});
  return json_response(document);
}

HttpResponse rejudge(Site& site, const HttpRequest& request) {
  require_organizer(site, request);
  Strings flags;
  if (const std::string name = request.parameter("team"); !name.empty()) {
    const std::optional<Team> team = team_named(site.state.database, name);
    if (!team) throw Refusal(Status::not_found, "There is no such team.");
    flags.push_back("--team=" + team->name);
  }
  if (const std::string name = request.parameter("operator"); !name.empty())
    flags.push_back("--operator=" + operator_named(site.state.contest.current().contest, name).op->name);
  if (!site.dispatcher.ask_for_rejudge(flags))
    throw Refusal(Status::too_many_requests, "A rejudging is under way.", Seconds{10});
  return json_response({{"rejudging", true}}, Status::accepted);
}

HttpResponse unfreeze(Site& site, const HttpRequest& request) {
  require_organizer(site, request);
  lift_freeze(site.state);
  return json_response({{"frozen", false}});
}

}  // namespace

std::vector<Route> organizer_routes() {
  return {{"GET /api/v1/organizer", overview},
          {"POST /api/v1/organizer/rejudge", rejudge},
          {"POST /api/v1/organizer/unfreeze", unfreeze}};
}

}  // namespace opjudge::service
