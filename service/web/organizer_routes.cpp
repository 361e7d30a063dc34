// The routes that need an organizer's token.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/results/public_view.hpp"
#include "harness/sandbox/process/work_folder.hpp"
#include "service/store/backup.hpp"
#include "service/store/grades.hpp"
#include "service/web/routes.hpp"

namespace opjudge::service {
namespace {

Team require_organizer(Site& site, const HttpRequest& request) {
  Team team = authenticate(site, request);
  if (!team.is_organizer) throw Refusal(HttpStatus::forbidden, "This needs an organizer's token.");
  return team;
}

std::string describe_changes(const std::vector<Change>& changes) {
  std::string text;
  for (const Change& change : changes)
    text += fmt::format("{}, {} on {}: was {}, and is {}\n", change.team, change.board(), change.device,
                        change.before.text(), change.after.text());
  return shorten(text, 100'000);
}

// Only the first rows name their files, since that takes reading the record.
Document queue_document(Service& service, const Team& organizer) {
  constexpr std::size_t most_named = 50;
  Document rows = Document::array();
  for (const auto& [id, team, place] : service.driver().queue().list()) {
    Document row{{"id", id},
                 {"team", team},
                 {"state", place.is_running ? "running" : "queued"},
                 {"position", place.position}};
    if (rows.size() < most_named && !id.empty()) {
      for (const SubmissionView& view : view_submissions(service, organizer, {.id = id}, false))
        row.update({{"operator", view.submission.operator_name}, {"file", view.submission.source.file}});
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

HttpResponse overview(Site& site, const HttpRequest& request) {
  const Team organizer = require_organizer(site, request);
  Service& service = site.service;
  const FolderPointer folder = service.folder();
  Document document{
      {"queue", queue_document(service, organizer)},
      {"teams", Document::array()},
      {"devices", Document::array()},
      {"frozen", !frozen_at(folder->path(), folder->rules().times, service.time().timestamp()).empty()},
      {"contest_refusal", service.refusal_of_contest()},
      {"rejudging", service.is_rejudging()},
      {"rejudge_log", describe_changes(service.changes_since_rejudging())}};
  for (const Team& team : all_teams(service.database())) {
    if (!team.is_organizer) document["teams"].push_back(team.name);
  }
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

HttpResponse freeze(Site& site, const HttpRequest& request) {
  require_organizer(site, request);
  const FolderPointer folder = site.service.folder();
  const std::string now = site.service.time().timestamp();
  if (!frozen_at(folder->path(), folder->rules().times, now).empty())
    throw Refusal(HttpStatus::bad_request, "The board is frozen already.");
  try {
    if (folder->contest().limits.confined) require_hidden_while_frozen({.freeze = now});
  } catch (const Unavailable&) {
    throw Refusal(HttpStatus::unavailable,
                  "This machine cannot hide the results folder from submissions, so a freeze would keep nothing "
                  "secret; allow user namespaces.");
  }
  impose_freeze(folder->path(), now);
  site.service.log().note("the board is frozen");
  return json_response({{"frozen", true}});
}

HttpResponse unfreeze(Site& site, const HttpRequest& request) {
  require_organizer(site, request);
  const FolderPointer folder = site.service.folder();
  const ContestTimes& times = folder->rules().times;
  const std::string now = site.service.time().timestamp();
  if (frozen_at(folder->path(), times, now).empty())
    throw Refusal(HttpStatus::bad_request, "The board is not frozen.");
  remove_imposed_freeze(folder->path());
  if (!frozen_at(folder->path(), times, now).empty()) lift_freeze(folder->path(), times.freeze);
  site.service.log().note("the freeze is lifted");
  return json_response({{"frozen", false}});
}

HttpResponse attachment(const char* content_type, const std::string& name, std::string bytes) {
  HttpResponse response = text_response(content_type, std::move(bytes));
  response.headers["Content-Disposition"] = "attachment; filename=" + name;
  return response;
}

HttpResponse grades(Site& site, const HttpRequest& request) {
  require_organizer(site, request);
  try {
    const RowFor row_for = request.count_parameter("per_person", 0) > 0 ? RowFor::person : RowFor::team;
    const Document rows = read_grades(site.service.folder()->path(), site.service.log(), {}, row_for);
    return attachment("text/csv; charset=utf-8", "grades.csv", rows_to_csv(rows));
  } catch (const Unavailable& cause) {
    throw Refusal(HttpStatus::unavailable, fmt::format("The grades are not ready: {}.", cause.what()), Seconds{10});
  }
}

HttpResponse backup(Site& site, const HttpRequest& request) {
  require_organizer(site, request);
  const std::string name = "backup.tar.gz";
  const WorkFolder scratch;
  write_backup(site.service.folder()->path(), scratch.path() / name, site.service.log());
  return attachment("application/gzip", name, read_file(scratch.path() / name));
}

}  // namespace

std::vector<Route> organizer_routes() {
  return {{"GET /api/v1/organizer", overview},       {"GET /api/v1/organizer/grades", grades},
          {"GET /api/v1/organizer/backup", backup},  {"POST /api/v1/organizer/rejudge", rejudge},
          {"POST /api/v1/organizer/freeze", freeze}, {"POST /api/v1/organizer/unfreeze", unfreeze}};
}

}  // namespace opjudge::service
