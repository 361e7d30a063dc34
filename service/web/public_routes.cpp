// The routes that need no token.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/contest/starter.hpp"
#include "scoring/reports/reports.hpp"
#include "service/web/routes.hpp"

namespace opjudge {
extern const char* const contest_page_template;  // made by the build
}

namespace opjudge::service {
namespace {

HttpResponse contest_page(Site& site, const HttpRequest& /*request*/) {
  HttpResponse response =
      text_response(html_type, page_with_data(contest_page_template, contest_document(site.service)));
  response.headers["Content-Security-Policy"] = "frame-ancestors 'none'";
  return response;
}

std::shared_ptr<const BoardTexts> board_for_caller(Site& site, const HttpRequest& request) {
  const std::optional<Team> caller = caller_of(site, request);
  if (caller && caller->is_organizer) return site.organizers_board.current();
  const FolderPointer folder = site.service.folder();
  if (folder->rules().board == BoardAccess::teams) authenticate(site, request);
  std::shared_ptr<const BoardTexts> texts = site.public_board.current();
  if (!caller || !texts->with_names) return texts;
  return std::make_shared<const BoardTexts>(texts_for_viewer(*texts, folder->rules().contest, caller->name));
}

template <std::string BoardTexts::* Text>
HttpResponse board(Site& site, const HttpRequest& request) {
  const std::shared_ptr<const BoardTexts> texts = board_for_caller(site, request);
  const bool is_known = contains(request.header("If-None-Match"), texts->tag);
  return {
      is_known ? HttpStatus::not_modified : HttpStatus::ok,
      Text == &BoardTexts::json ? json_type : html_type,
      is_known ? std::make_shared<const std::string>() : std::shared_ptr<const std::string>(texts, &(*texts.*Text)),
      {{"ETag", texts->tag}, {"Cache-Control", "private, no-cache"}}};
}

// Those that have opened, each with the caller's own times.
HttpResponse list_operators(Site& site, const HttpRequest& request) {
  const FolderPointer folder = open_contest(site, request);
  const Contest& contest = folder->contest();
  const Team caller = caller_of(site, request).value_or(Team{});
  const std::string now = site.service.time().timestamp();
  Document listed = Document::array();
  for (Document& one : operators_document(contest, offered_backends(site.service, *folder))) {
    const std::string name = one.at("name");
    const Window window = folder->rules().times.window_of(caller.name, name);
    if (now < window.opens && !caller.is_organizer) continue;
    one.update({{"opens", text_or_null(window.opens)}, {"deadline", text_or_null(window.deadline)}});
    if (window.closes > window.deadline)
      one["late"] = {{"until", window.closes}, {"per_day", window.penalty_per_day}};
    listed.push_back(std::move(one));
  }
  return json_response(listed);
}

HttpResponse starter(Site& site, const HttpRequest& request) {
  const FolderPointer folder = open_contest(site, request);
  const OperatorRules& rules = operator_named(folder->contest(), request.segment(3));
  const std::string opens = folder->rules().times.window_of("", rules.op->name).opens;
  if (site.service.time().timestamp() < opens && !is_from_organizer(site, request))
    throw Refusal(HttpStatus::forbidden, rules.op->name + " is not open yet; it opens at " + opens + ".");
  const std::map<std::string, fs::path> starters =
      starters_of(rules, folder->contest(), offered_backends(site.service, *folder));
  const auto found = starters.find(request.segment(5));
  if (found == starters.end()) throw Refusal(HttpStatus::not_found, "The operator has no such starter.");
  return text_response("text/plain; charset=utf-8", starter_text(rules, found->second));
}

// No figure tells of a verdict, since the board may be frozen.
HttpResponse metrics(Site& site, const HttpRequest& /*request*/) {
  std::string text;
  const auto add = [&](const char* name, const char* type, const char* help, auto value) {
    text +=
        fmt::format("# HELP opjudge_{0} {2}\n# TYPE opjudge_{0} {1}\nopjudge_{0} {3}\n", name, type, help, value);
  };
  Service& service = site.service;
  const Driver& driver = service.driver();
  const DueQueue::Counts counts = driver.queue().counts();
  add("submissions_queued", "gauge", "Judgings that wait for their turn.", counts.waiting);
  add("submissions_running", "gauge", "Judgings that are being compiled or measured.", counts.running);
  add("submissions_taken_total", "counter", "Submissions that were stored.", service.uploads_taken());
  add("submissions_done_total", "counter", "Judgings of submissions that have ended.", driver.judgings_done());
  add("measuring_seconds_total", "counter", "Time that this machine's devices spent on judgings.",
      driver.measuring_time().count());
  add("devices_usable", "gauge", "Devices that can judge.",
      std::ranges::count(driver.devices(), "", &DeviceReport::obstacle));
  service.folder();
  add("contest_file_refused", "gauge", "1 while the contest file is broken.",
      service.refusal_of_contest().empty() ? 0 : 1);
  return text_response("text/plain; version=0.0.4; charset=utf-8", text);
}

}  // namespace

std::vector<Route> public_routes() {
  return {{"GET /", contest_page},
          {"GET /board", board<&BoardTexts::page>},
          {"GET /api/v1/leaderboard", board<&BoardTexts::json>},
          {"GET /api/v1/contest",
           [](Site& site, const HttpRequest&) { return json_response(contest_document(site.service)); }},
          {"GET /api/v1/operators", list_operators},
          {"GET /api/v1/operators/*/starters/*", starter},
          {"GET /healthz", [](Site&, const HttpRequest&) { return json_response({{"status", "ok"}}); }},
          {"GET /metrics", metrics}};
}

}  // namespace opjudge::service
