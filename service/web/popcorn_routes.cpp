// The routes that popcorn-cli, GPU MODE's client, calls. Its leaderboards are our operators.
#include <nlohmann/json.hpp>

#include "base/statistics.hpp"
#include "scoring/record/history.hpp"
#include "service/web/routes.hpp"

namespace opjudge::service {
namespace {

// Names that fit in a path, with GPUs first.
Strings device_names(Site& site) {
  Strings names;
  for (const DeviceReport& device : site.service.driver().devices()) {
    const std::string name = device.model.empty() || backend_named(device.backend).is_host
                                 ? device.backend
                                 : replace_all(device.model, "/", " ");
    if (device.obstacle.empty() && !contains(names, name)) names.insert(names.begin(), name);
  }
  return names.empty() ? site.service.backends(*site.service.folder()) : names;
}

// The geometric mean of all its cases; null if it has no times.
Document score_in_seconds(const SubmissionView& view) {
  if (!view.judging) return {};
  std::vector<double> seconds;
  for (const VariantResult& variant : view.judging->entry.variants) {
    for (const CaseResult& result : variant.cases) seconds.push_back(result.time_us * 1e-6);
  }
  return seconds.empty() ? Document() : Document(geometric_mean(seconds));
}

Document popcorn_document(const SubmissionView& view) {
  const SubmissionRecord& record = view.submission;
  const std::optional<JudgingSummary>& result = view.result;
  Document document{
      {"id", record.upload},
      {"leaderboard_name", record.operator_name},
      {"file_name", record.source.file},
      {"submission_time", record.submitted_at},
      {"done", view.is_done()},
      {"runs", Document::array()},
      {"job", {{"status", view.queued && view.queued->is_running ? "running" : "pending"}, {"error", nullptr}}}};
  if (!view.is_done()) return document;
  const bool passed = result->status.accepted();
  const std::string device = view.judging ? view.judging->entry.device : "";
  document["runs"].push_back({{"mode", view.is_test ? "test" : "leaderboard"},
                              {"secret", false},
                              {"runner", device},
                              {"gpu_type", device},
                              {"score", passed ? score_in_seconds(view) : Document()},
                              {"passed", passed}});
  document["job"] = {
      {"status", passed ? "succeeded" : "failed"},
      {"error", passed ? Document() : Document(name_of(result->status.verdict) + ": " + result->status.reason)}};
  return document;
}

HttpResponse list_leaderboards(Site& site, const HttpRequest& request) {
  const FolderPointer folder = open_contest(site, request);
  Document list = Document::array();
  for (const Document& op : operators_document(folder->contest(), site.service.backends(*folder)))
    list.push_back(
        {{"name", op["name"]}, {"description", op["statement"]}, {"gpu_types", device_names(site)}, {"task", op}});
  return json_response(list);
}

HttpResponse list_gpus(Site& site, const HttpRequest& request) {
  operator_named(open_contest(site, request)->contest(), request.segment(1));
  return json_response(device_names(site));
}

// The file's language chooses the device, whichever the client names.
HttpResponse post_popcorn_submission(Site& site, const HttpRequest& request) {
  const Team team = authenticate(site, request);
  const std::string name = operator_named(open_contest(site, request)->contest(), request.segment(1)).op->name;
  const std::string mode = lowercase(request.segment(3));
  if (!contains(Strings{"test", "benchmark", "leaderboard"}, mode))
    throw Refusal(HttpStatus::bad_request, "The mode must be test, benchmark or leaderboard.");
  const SubmissionView view = take_submission(site, request, team, [&](Upload& upload) {
    upload.operator_name = name;
    upload.ranked = mode == "leaderboard";
  });
  return json_response({{"details", {{"id", view.submission.upload}}}, {"status", "accepted"}},
                       HttpStatus::accepted);
}

HttpResponse get_popcorn_submission(Site& site, const HttpRequest& request) {
  const SubmissionView view = one_submission(site, authenticate(site, request), {.number = request.segment(2)});
  Document document = popcorn_document(view);
  document["code"] = files_of(site.service, view)[path_component(view.submission.source.file)];
  return json_response(document);
}

HttpResponse list_popcorn_submissions(Site& site, const HttpRequest& request) {
  constexpr std::int64_t most = 200;
  Document list = Document::array();
  for (const SubmissionView& view :
       view_submissions(site.service, authenticate(site, request),
                        {.operator_name = lowercase(request.parameter("leaderboard")),
                         .most = static_cast<std::size_t>(std::min(request.count_parameter("limit", 50), most))},
                        true))
    list.insert(list.begin(), popcorn_document(view));
  return json_response(list);
}

}  // namespace

std::vector<Route> popcorn_routes() {
  return {{"GET /leaderboards", list_leaderboards},
          {"GET /gpus/*", list_gpus},
          {"POST /submission/*/*/*", post_popcorn_submission},
          {"GET /user/submissions", list_popcorn_submissions},
          {"GET /user/submissions/*", get_popcorn_submission}};
}

}  // namespace opjudge::service
