// What the routes say of submissions and of the contest.
#include "service/contest/views.hpp"

#include <nlohmann/json.hpp>

#include "harness/contest/starter.hpp"
#include "harness/results/public_view.hpp"

namespace opjudge::service {
namespace {

// The words of a command. Empty unless one case is to blame.
Strings repeat_command(const SubmissionRecord& record, const Entry& entry) {
  const auto failed =
      std::ranges::find_if(entry.variants, [](const VariantResult& variant) { return variant.status.failed(); });
  if (failed == entry.variants.end() || failed->failed_case.empty()) return {};
  return {"opjudge",           "run",        record.source.file,     "--case",
          failed->failed_case, "--seed",     entry.seed_of(*failed), "--variant",
          failed->variant,     "--operator", record.operator_name,   "--backend",
          entry.backend};
}

// Of the files that can be judged on those back ends, a GPU's first.
Strings extensions_for(const Contest& contest, const Strings& backends) {
  const auto takes = [&](const char* language) {
    return std::ranges::any_of(contest.operators, [&](const OperatorRules& rules) {
      return contains(contest.languages_of(rules), language);
    });
  };
  Strings extensions;
  if (takes("cpp")) {
    for (const std::string& name : backends) {
      const Backend& backend = backend_named(name);
      extensions.insert(backend.is_host ? extensions.end() : extensions.begin(), backend.extension);
    }
  }
  if (takes("python")) extensions.emplace_back(".py");
  return extensions;
}

// The heads of the functions that its starter defines. Empty if it has none, or its interface is in Python anyway.
std::string python_interface(const Operator& op, const Strings& languages) {
  if (op.problem || !contains(languages, "python")) return "";
  std::string heads;
  bool is_in_head = false;
  for (const std::string& line : split(read_if_present(op.starter(".py", all_backends().front())), '\n')) {
    is_in_head |= line.starts_with("def ");
    if (is_in_head) heads += line + "\n";
    if (line.ends_with(':')) is_in_head = false;
  }
  return heads;
}

Document ranked_cases(const OperatorRules& rules, const Strings& backends) {
  Document by_variant = Document::object();
  for (const std::string& variant : rules.variants) {
    Strings labels;
    for (const std::string& backend : backends) {
      for (const Case& subject : cases_for(rules.ranked, backend, variant)) {
        if (!contains(labels, subject.label())) labels.push_back(subject.label());
      }
    }
    by_variant[variant] = labels;
  }
  return by_variant;
}

}  // namespace

Strings offered_backends(const Service& service, const ContestFolder& folder) {
  const std::vector<DeviceReport> devices = service.driver().devices();
  Strings backends = service.backends(folder);
  std::erase_if(backends, [&](const std::string& backend) {
    return std::ranges::none_of(devices, [&](const DeviceReport& device) {
      return device.backend == backend && (device.obstacle.empty() || !device.model.empty());
    });
  });
  return backends.empty() ? service.backends(folder) : backends;
}

Document text_or_null(const std::string& text) { return text.empty() ? Document() : Document(text); }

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
  if (view.stands) document["stands"] = true;
  if (!view.counts) document["counts"] = false;
  if (!record.deleted_at.empty()) document["deleted"] = true;
  if (view.failure_in_final) document["failed_in_final"] = name_of(*view.failure_in_final);
  if (!view.waits_because.empty()) document["waiting"] = view.waits_because;
  if (const std::optional<JudgingSummary>& result = view.result) {
    const Document outcome{{"verdict", name_of(result->status.verdict)},
                           {"reason", result->status.reason},
                           {"speedup", result->speedup > 0 ? Document(result->speedup) : Document()}};
    if (view.is_done()) document.update(outcome);
    if (view.is_done() && result->mean_time_us() > 0) document["time_us"] = rounded(result->mean_time_us());
    if (!view.is_done()) document["earlier"] = outcome;
    if (view.is_done() && view.is_outdated) document["outdated"] = true;
  }
  if (view.judging) {
    document.update({{"compile_log", printable(view.judging->compile_log, true)},
                     {"run_log", printable(view.judging->run_log, true)},
                     {"entry", to_document(view.judging->entry)}});
    const Strings command = repeat_command(record, view.judging->entry);
    if (!command.empty()) document["repeat"] = command;
  }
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
          {"extensions", extensions_for(contest, offered_backends(service, *folder))},
          {"source_size", count_of(contest.limits.source_size)}};
}

std::map<std::string, fs::path> starters_of(const OperatorRules& rules, const Contest& contest,
                                            const Strings& backends) {
  std::map<std::string, fs::path> starters;
  for (const std::string& name : backends) {  // a GPU's Python starter takes the place of the CPU's
    const Backend& backend = backend_named(name);
    for (const std::string& language : contest.languages_of(rules)) {
      const fs::path file = starter_for(*rules.op, language, backend);
      if (fs::exists(file)) starters[rules.op->name + file.extension().string()] = file;
    }
  }
  return starters;
}

Document operators_document(const Contest& contest, const Strings& backends) {
  Document list = Document::array();
  for (const OperatorRules& rules : contest.operators) {
    const Operator& op = *rules.op;
    Strings languages = contest.languages_of(rules);
    std::erase_if(languages, [&](const std::string& language) { return !contains(op.languages, language); });
    Strings starters;
    for (const auto& [name, path] : starters_of(rules, contest, backends)) starters.push_back(name);
    list.push_back({{"name", op.name},
                    {"summary", op.summary},
                    {"statement", op.statement},
                    {"interface", op.interface},
                    {"python_interface", python_interface(op, languages)},
                    {"cases", ranked_cases(rules, backends)},
                    {"languages", languages},
                    {"variants", rules.variants},
                    {"weight", rules.weight},
                    {"tolerance", op.problem ? Document::object() : Document(rules.tolerance)},
                    {"forbid", rules.for_entries.forbidden_names()},
                    {"starters", starters}});
  }
  return list;
}

}  // namespace opjudge::service
