// What the routes say of submissions and of the contest.
#include "service/contest/views.hpp"

#include <nlohmann/json.hpp>

#include "harness/results/public_view.hpp"

namespace opjudge::service {
namespace {

Document text_or_null(const std::string& text) { return text.empty() ? Document() : Document(text); }

}  // namespace

std::string compact_json(const Document& document) {
  return document.dump(-1, ' ', false, Document::error_handler_t::replace) + "\n";
}

Document submission_document(const SubmissionView& view) {
  const SubmissionRecord& record = view.submission;
  const QueuePosition place = view.queued.value_or(QueuePosition{});
  const char* unfinished_state = place.is_running ? "running" : "queued";
  Document document{{"id", record.id()},
                    {"team", record.team},
                    {"operator", record.operator_name},
                    {"file", record.source.file},
                    {"submitted_at", record.submitted_at},
                    {"ranked", !view.is_test},
                    {"state", view.is_done() ? "done" : unfinished_state},
                    {"position", place.position}};
  if (place.is_running) document["progress"] = rounded(place.progress);
  if (!view.counts) document["counts"] = false;
  if (!view.waits_because.empty()) document["waiting"] = view.waits_because;
  if (const std::optional<JudgingSummary>& result = view.result) {
    const Document outcome{{"verdict", name_of(result->status.verdict)},
                           {"reason", result->status.reason},
                           {"speedup", result->speedup > 0 ? Document(result->speedup) : Document()}};
    if (view.is_done()) document.update(outcome);
    if (!view.is_done()) document["earlier"] = outcome;
    if (view.is_done() && view.is_outdated) document["outdated"] = true;
  }
  if (view.judging)
    document.update({{"compile_log", printable(view.judging->compile_log, true)},
                     {"run_log", printable(view.judging->run_log, true)},
                     {"entry", to_document(view.judging->entry)}});
  return document;
}

Document contest_document(Service& service) {
  const FolderPointer folder = service.folder();
  const Contest& contest = folder->contest();
  const std::string now = service.time().timestamp();
  const Participation& terms = contest.participation;
  return {{"name", contest.name},
          {"now", now},
          {"opens", text_or_null(terms.times.opens)},
          {"deadline", text_or_null(terms.times.deadline)},
          {"freeze", text_or_null(terms.times.freeze)},
          {"frozen", !frozen_at(folder->path(), terms.times, now).empty()},
          {"quota", {{"per_day", terms.per_day ? Document(*terms.per_day) : Document()}, {"queued", terms.queued}}},
          {"keep", name_of(contest.keep)},
          {"languages", contest.languages},
          {"source_size", count_of(contest.limits.source_size)}};
}

std::map<std::string, fs::path> starters_of(const Operator& op, const Contest& contest, const Strings& backends) {
  std::map<std::string, fs::path> starters;
  for (const std::string& name : backends) {  // a GPU's Python starter takes the place of the CPU's
    const Backend& backend = backend_named(name);
    for (const std::string& language : contest.languages) {
      const fs::path file = op.starter_in(language, backend);
      if (fs::exists(file)) starters[file.filename()] = file;
    }
  }
  return starters;
}

Document operators_document(const Contest& contest, const Strings& backends) {
  Document list = Document::array();
  for (const OperatorRules& rules : contest.operators) {
    const Operator& op = *rules.op;
    Strings starters;
    for (const auto& [name, path] : starters_of(op, contest, backends)) starters.push_back(name);
    list.push_back({{"name", op.name},
                    {"summary", op.summary},
                    {"statement", op.statement},
                    {"interface", op.interface},
                    {"variants", rules.variants},
                    {"weight", rules.weight},
                    {"tolerance", rules.tolerance},
                    {"forbid", rules.for_entries.forbidden_names()},
                    {"starters", starters}});
  }
  return list;
}

}  // namespace opjudge::service
