// What the routes say of submissions and of the contest.
#include "service/web/views.hpp"

#include <nlohmann/json.hpp>

#include "service/web/public_board.hpp"

namespace opjudge::service {
namespace {

Document text_or_null(const std::string& text) { return text.empty() ? Document() : Document(text); }

}  // namespace

std::vector<SubmissionView> view_submissions(ServiceState& state, const Team& caller, SubmissionFilter filter,
                                             bool with_judgings) {
  if (!caller.is_organizer) filter.team = caller.name;
  const Record& record = *state.contest.current().record;
  std::map<std::pair<std::string, std::string>, TeamHistory> histories;
  std::vector<SubmissionView> views;
  for (StoredSubmission& stored : find_submissions(state.database, filter)) {
    SubmissionView& view = views.emplace_back(SubmissionView{std::move(stored)});
    const SubmissionRecord& submission = view.stored.record;
    if (!view.stored.result) {
      view.queued = state.queue.find(view.stored.number);
      if (!view.queued) view.stored = find_submissions(state.database, {.id = submission.id()}).at(0);
    }
    std::optional<Result>& result = view.stored.result;
    if (!result) continue;
    if (with_judgings) view.judging = stored_judging(state.database, view.stored);
    if (!view.stored.ranked) continue;
    const auto [history, is_new] = histories.try_emplace({submission.team, submission.operator_name});
    if (is_new) history->second = record.history(submission.team, submission.operator_name);
    const JudgingSummary* latest = latest_judging(history->second, submission);
    if (latest == nullptr || latest->judged_at <= result->judged_at) continue;
    view.judging = with_judgings ? record.judging(*latest) : Judging{record.entry(latest->file)};
    result = Result::of(view.judging->entry);
    if (!with_judgings) view.judging.reset();
  }
  return views;
}

Document submission_document(const SubmissionView& view) {
  const SubmissionRecord& record = view.stored.record;
  Document document{{"id", record.id()},
                    {"team", record.team},
                    {"operator", record.operator_name},
                    {"file", record.source.file},
                    {"submitted_at", record.submitted_at},
                    {"ranked", view.stored.ranked},
                    {"state", view.state()},
                    {"position", view.queued ? view.queued->position : 0}};
  if (view.queued && view.queued->running) document["progress"] = rounded(view.queued->progress);
  if (const std::optional<Result>& result = view.stored.result)
    document.update({{"verdict", name_of(result->ruling.verdict)},
                     {"reason", result->ruling.reason},
                     {"speedup", result->speedup ? Document(*result->speedup) : Document()}});
  if (view.judging)
    document.update({{"compile_log", printable(view.judging->compile_log, true)},
                     {"run_log", printable(view.judging->run_log, true)},
                     {"entry", to_document(view.judging->entry)}});
  return document;
}

Document contest_document(ServiceState& state) {
  const Contest& contest = state.contest.current().contest;
  const Participation& terms = contest.participation;
  return {{"name", contest.name},
          {"now", system_time().timestamp()},
          {"opens", text_or_null(terms.opens)},
          {"deadline", text_or_null(terms.deadline)},
          {"freeze", text_or_null(terms.freeze)},
          {"frozen", !frozen_at(state).empty()},
          {"quota", {{"per_day", terms.per_day ? Document(*terms.per_day) : Document()}, {"queued", terms.queued}}},
          {"keep", name_of(contest.keep)},
          {"languages", contest.languages},
          {"source_size", count_of(contest.limits.source_size)}};
}

std::map<std::string, fs::path> starters_of(const Operator& op, const ContestVersion& version) {
  std::map<std::string, fs::path> starters;
  for (const std::string& name : version.backends) {  // a GPU's Python starter takes the place of the CPU's
    const Backend& backend = backend_named(name);
    for (const std::string& language : version.contest.languages) {
      const fs::path file = op.starter_in(language, backend);
      if (fs::exists(file)) starters[file.filename()] = file;
    }
  }
  return starters;
}

Document operators_document(const ContestVersion& version) {
  Document list = Document::array();
  for (const OperatorRules& rules : version.contest.operators) {
    const Operator& op = *rules.op;
    Strings starters;
    for (const auto& [name, path] : starters_of(op, version)) starters.push_back(name);
    list.push_back({{"name", op.name},
                    {"summary", op.summary},
                    {"statement", op.statement},
                    {"interface", op.interface},
                    {"variants", rules.variants},
                    {"weight", rules.weight},
                    {"tolerance", rules.tolerance},
                    {"forbid", rules.forbidden},
                    {"starters", starters}});
  }
  return list;
}

}  // namespace opjudge::service
