// The routes that need an organizer's token.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/results/public_view.hpp"
#include "service/web/routes.hpp"

namespace opjudge::service {
namespace {

void require_organizer(Site& site, const HttpRequest& request) {
  if (!authenticate(site, request).is_organizer)
    throw Refusal(HttpStatus::forbidden, "This needs an organizer's token.");
}

std::string describe_changes(const std::vector<Change>& changes) {
  std::string text;
  for (const Change& change : changes)
    text += fmt::format("{}, {} on {}: was {}, and is {}\n", change.team, change.board(), change.device,
                        change.before.text(), change.after.text());
  return shorten(text, 100'000);
}

HttpResponse overview(Site& site, const HttpRequest& request) {
  require_organizer(site, request);
  Service& service = site.service;
  const FolderPointer folder = service.folder();
  Document document{
      {"queue", Document::array()},
      {"devices", Document::array()},
      {"frozen", !frozen_at(folder->path(), folder->rules().times, service.time().timestamp()).empty()},
      {"contest_refusal", service.refusal_of_contest()},
      {"rejudging", service.is_rejudging()},
      {"rejudge_log", describe_changes(service.changes_since_rejudging())}};
  for (const auto& [id, team, place] : service.driver().queue().list())
    document["queue"].push_back({{"id", id},
                                 {"team", team},
                                 {"state", place.is_running ? "running" : "queued"},
                                 {"position", place.position}});
  for (const DeviceReport& device : service.driver().devices())
    document["devices"].push_back(
        {{"backend", device.backend}, {"device", device.model}, {"obstacle", device.obstacle}});
  return json_response(document);
}

HttpResponse rejudge(Site& site, const HttpRequest& request) {
  require_organizer(site, request);
  std::string team = request.parameter("team");
  if (!team.empty()) {
    const std::optional<Team> known = team_named(site.service.database(), team);
    if (!known) throw Refusal(HttpStatus::not_found, "There is no such team.");
    team = known->name;
  }
  std::string operator_name = request.parameter("operator");
  const FolderPointer folder = site.service.folder();
  if (!operator_name.empty()) operator_name = operator_named(folder->contest(), operator_name).op->name;
  site.service.ask_for_rejudging(team, operator_name);
  return json_response({{"rejudging", true}}, HttpStatus::accepted);
}

HttpResponse unfreeze(Site& site, const HttpRequest& request) {
  require_organizer(site, request);
  const FolderPointer folder = site.service.folder();
  const std::string freeze = frozen_at(folder->path(), folder->rules().times, site.service.time().timestamp());
  if (freeze.empty()) throw Refusal(HttpStatus::bad_request, "The board is not frozen.");
  lift_freeze(folder->path(), freeze);
  site.service.log().note("the freeze is lifted");
  return json_response({{"frozen", false}});
}

}  // namespace

std::vector<Route> organizer_routes() {
  return {{"GET /api/v1/organizer", overview},
          {"POST /api/v1/organizer/rejudge", rejudge},
          {"POST /api/v1/organizer/unfreeze", unfreeze}};
}

}  // namespace opjudge::service
