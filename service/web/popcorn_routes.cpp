// The routes that popcorn-cli, GPU MODE's client, calls. Its leaderboards are our operators.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "scoring/ranking/seconds.hpp"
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

// Those that GPU MODE's competitions give it, and last its own.
Strings leaderboard_names(const Operator& op) {
  Strings names = op.python ? Document::parse(op.python->details).value("leaderboards", Strings{}) : Strings{};
  names.push_back(op.name);
  return names;
}

// An operator's own name comes before another's in a competition. Null if there is none.
const Operator* find_leaderboard(const Contest& contest, const std::string& name) {
  if (const OperatorRules* rules = contest.find(lowercase(name))) return rules->op;
  for (const OperatorRules& rules : contest.operators) {
    if (contains(leaderboard_names(*rules.op), lowercase(name))) return rules.op;
  }
  return nullptr;
}

// Of the leaderboard in that segment of the path.
std::string operator_in_path(Site& site, const HttpRequest& request, std::size_t segment) {
  const FolderPointer folder = open_contest(site, request);
  const Operator* op = find_leaderboard(folder->contest(), request.segment(segment));
  return operator_named(folder->contest(), op != nullptr ? op->name : request.segment(segment)).op->name;
}

// By the problem's `ranking_by`, or else the geometric mean of all its cases. Null if it has no times.
Document score_in_seconds(const SubmissionView& view, const Operator* op) {
  if (!view.judging) return {};
  std::vector<double> times_us;
  for (const VariantResult& variant : view.judging->entry.variants) {
    for (const CaseResult& result : variant.cases) times_us.push_back(result.credited(result.time_us));
  }
  if (times_us.empty()) return {};
  const bool has_method = op != nullptr && op->problem && !op->problem->seconds_by.empty();
  return seconds_of(times_us, has_method ? op->problem->seconds_by : "geom");
}

std::string failure_text(const Status& status) { return name_of(status.verdict) + ": " + status.reason; }

Document popcorn_document(const SubmissionView& view, const Contest& contest) {
  const Operator* op = find_leaderboard(contest, view.submission.operator_name);
  const SubmissionRecord& record = view.submission;
  const std::optional<JudgingSummary>& result = view.result;
  Document document{
      {"id", record.upload},
      {"leaderboard_name", op != nullptr ? leaderboard_names(*op).front() : record.operator_name},
      {"file_name", record.source.file},
      {"submission_time", record.submitted_at},
      {"done", view.is_done()},
      {"runs", Document::array()},
      {"job", {{"status", view.queued && view.queued->is_running ? "running" : "pending"}, {"error", nullptr}}}};
  if (!view.is_done()) return document;
  const bool passed = result->status.accepted();
  const std::string device = view.judging ? view.judging->entry.device : "";
  // One judging both checks and times, so a test is a benchmark too.
  for (const std::string& mode : view.is_test ? Strings{"test", "benchmark"} : Strings{"leaderboard"})
    document["runs"].push_back({{"mode", mode},
                                {"secret", false},
                                {"runner", device},
                                {"gpu_type", device},
                                {"score", passed && mode != "test" ? score_in_seconds(view, op) : Document()},
                                {"passed", passed}});
  document["job"] = {{"status", passed ? "succeeded" : "failed"},
                     {"error", passed ? Document() : Document(failure_text(result->status))}};
  return document;
}

HttpResponse list_leaderboards(Site& site, const HttpRequest& request) {
  const FolderPointer folder = open_contest(site, request);
  Document list = Document::array();
  for (const Document& op : operators_document(folder->contest(), offered_backends(site.service, *folder)))
    list.push_back({{"name", leaderboard_names(*operator_named(folder->contest(), op["name"]).op).front()},
                    {"description", op["statement"]},
                    {"gpu_types", device_names(site)},
                    {"task", op}});
  return json_response(list);
}

HttpResponse list_gpus(Site& site, const HttpRequest& request) {
  operator_in_path(site, request, 1);
  return json_response(device_names(site));
}

// The file's language chooses the device, whichever the client names.
HttpResponse post_popcorn_submission(Site& site, const HttpRequest& request) {
  const Team team = authenticate(site, request);
  const std::string name = operator_in_path(site, request, 1);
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

// The client prints it as JSON, in which a listing is readable only as a list of lines.
Document profile_document(const SubmissionView& view) {
  const std::string& profile = view.judging.value().profile;
  Document document{{"id", view.submission.upload}, {"gpu_type", view.result.value().device}};
  if (!profile.empty()) document.update(Document::parse(profile));
  if (document.contains("assembly"))
    document["assembly"] = split(replace_all(document.at("assembly"), "\t", "  "), '\n');
  return document;
}

// The client waits for the answer to this one request, which has to come before a proxy gives up.
HttpResponse profile(Site& site, const HttpRequest& request) {
  const Team team = authenticate(site, request);
  const std::string name = operator_in_path(site, request, 0);
  const std::string id = take_submission(site, request, team, [&](Upload& upload) {
                           upload.operator_name = name;
                           upload.ranked = false;
                           upload.wants_profile = true;
                         }).submission.id();
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(50);
  const Driver& driver = site.service.driver();
  for (;;) {
    const std::uint64_t reviews = driver.reviews_of(team.name);
    const SubmissionView view = one_submission(site, team, {.id = id});
    if (view.is_done()) {
      const Status& status = view.result.value().status;
      if (!status.accepted()) throw Refusal(HttpStatus::bad_request, failure_text(status));
      return json_response({{"results", profile_document(view)}});
    }
    if (Clock::now() >= deadline)
      throw Refusal(HttpStatus::unavailable,
                    fmt::format("Submission {} is not judged yet. Run the same command again to go on waiting; "
                                "that is not counted.",
                                view.submission.upload),
                    Seconds{1});
    driver.wait_for_review_after(reviews, team.name, deadline);
  }
}

// Of the number in the path. To this client, one that was deleted is gone.
SubmissionView undeleted_submission(Site& site, const HttpRequest& request) {
  SubmissionView view = one_submission(site, authenticate(site, request), {.number = request.segment(2)});
  if (!view.submission.deleted_at.empty()) throw Refusal(HttpStatus::not_found, "That submission was deleted.");
  return view;
}

HttpResponse delete_submission(Site& site, const HttpRequest& request) {
  const SubmissionView view = undeleted_submission(site, request);
  if (!view.result) throw Refusal(HttpStatus::bad_request, "It can be deleted once it has its verdict.");
  site.service.delete_upload(view.submission, view.is_test);
  return json_response({{"status", "ok"}, {"submission_id", view.submission.upload}});
}

HttpResponse get_popcorn_submission(Site& site, const HttpRequest& request) {
  const SubmissionView view = undeleted_submission(site, request);
  Document document = popcorn_document(view, site.service.folder()->contest());
  document["code"] = files_of(site.service, view)[path_component(view.submission.source.file)];
  return json_response(document);
}

HttpResponse list_popcorn_submissions(Site& site, const HttpRequest& request) {
  constexpr std::int64_t most = 200;
  const FolderPointer folder = site.service.folder();
  const std::string named = lowercase(request.parameter("leaderboard"));
  const Operator* op = find_leaderboard(folder->contest(), named);
  Document list = Document::array();
  for (const SubmissionView& view :
       view_submissions(site.service, authenticate(site, request),
                        {.operator_name = op != nullptr ? op->name : named,
                         .most = static_cast<std::size_t>(std::min(request.count_parameter("limit", 50), most))},
                        true)) {
    if (view.submission.deleted_at.empty()) list.insert(list.begin(), popcorn_document(view, folder->contest()));
  }
  return json_response(list);
}

}  // namespace

std::vector<Route> popcorn_routes() {
  return {{"GET /leaderboards", list_leaderboards},
          {"GET /gpus/*", list_gpus},
          {"POST /submission/*/*/*", post_popcorn_submission},
          {"POST /*/*/profile", profile},
          {"DELETE /user/submissions/*", delete_submission},
          {"GET /user/submissions", list_popcorn_submissions},
          {"GET /user/submissions/*", get_popcorn_submission}};
}

}  // namespace opjudge::service
