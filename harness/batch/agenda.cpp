// Works out which entries are due on one back end.
#include "harness/batch/agenda.hpp"

#include <set>

#include "harness/batch/parallel.hpp"

namespace opjudge {
namespace {

class Ledger {
 public:
  explicit Ledger(const std::vector<Entry>& stored) {
    for (const Entry& entry : stored) {
      entries_[{entry.device, entry.team, entry.operator_name}] = &entry;
      if (entry.team != reference_team && entry.seconds > 0)
        lengths_[{entry.device, entry.operator_name}].push_back(entry.seconds);
    }
    for (auto& [key, lengths] : lengths_) std::ranges::sort(lengths);
  }

  const Entry* find(const Entry& key) const {
    const auto found = entries_.find({key.device, key.team, key.operator_name});
    return found != entries_.end() ? found->second : nullptr;
  }

  // What it took last time, or what its rivals take, or a guess from the number of cases.
  Seconds estimate(const Assignment& assignment) const {
    const Entry& key = assignment.key;
    if (const Entry* last = find(key); last != nullptr && last->ruling.accepted() && last->seconds > 0)
      return Seconds{last->seconds};
    if (const auto rivals = lengths_.find({key.device, key.operator_name}); rivals != lengths_.end())
      return Seconds{rivals->second[rivals->second.size() / 2]};
    double seconds = 0;
    for (const std::string& variant : assignment.event->variants)
      seconds += 0.7 + (key.backend == "cpu" ? 0.5 : 0.1) *
                           static_cast<double>(cases_for(assignment.event->ranked, key.backend, variant).size());
    return Seconds{seconds};
  }

 private:
  std::map<std::array<std::string_view, 3>, const Entry*> entries_;
  std::map<std::array<std::string_view, 2>, std::vector<double>> lengths_;
};

void add_model(const Batch& batch, const DeviceFacts& model, const Ledger& ledger, Agenda& agenda) {
  const std::string& backend = agenda.judge->backend();
  const Toolchain& toolchain = find_toolchain(backend, model.architecture);
  std::map<const Event*, std::string> rules;
  const auto consider = [&](const std::string& team, const Event& event, Sources sources) {
    Assignment assignment{{.team = team,
                           .operator_name = event.op->name,
                           .backend = backend,
                           .device = printable(model.name),
                           .rules = rules.at(&event),
                           .digest = sources.digest()},
                          &event,
                          &toolchain};
    assignment.key.fingerprint =
        fingerprint_of(team, event, sources, batch.contest, assignment.key.rules, toolchain);
    const Entry* stored = ledger.find(assignment.key);
    assignment.why = why_due(batch, assignment, stored);
    if (assignment.why.empty())
      return assignment.is_reference() ? void() : agenda.standing.push_back(stored->ruling.verdict);
    assignment.sources = std::move(sources);
    assignment.estimate = ledger.estimate(assignment);
    agenda.due.push_back(std::move(assignment));
  };
  for (const Submission& submission : batch.submissions) {
    const std::vector<fs::path> files = submission.candidates(backend);
    if (files.empty()) continue;
    const Event& event = *batch.contest.find(submission.op->name);
    if (!rules.contains(&event)) {
      rules[&event] = agenda.judge->rules(event, batch.settings);
      consider(std::string(reference_team), event, default_source(*event.op, toolchain));
    }
    consider(submission.team, event, gather_sources(files, batch.contest.limits.source_size));
  }
}

}  // namespace

std::string why_due(const Batch& batch, const Assignment& assignment, const Entry* stored) {
  const Entry& key = assignment.key;
  if (stored == nullptr) return "new";
  if (stored->ruling.verdict == Verdict::judge_error) return "the judge failed last time";
  if (stored->provenance.judged_at < batch.stale_before && (batch.reference_too || !assignment.is_reference()))
    return "asked for";
  if (batch.contest.keep_best && stored->also_tried == key.fingerprint) return "";
  if (stored->fingerprint != key.fingerprint) {
    if (stored->fingerprint.empty()) return "its measurement is out of date";
    if (stored->digest != key.digest) return "its source changed";
    return stored->rules != key.rules ? "the cases, rules or method changed"
                                      : "the limits or the toolchain changed";
  }
  if (!batch.settings.seed.empty() && batch.settings.seed != stored->seed) return "another seed";
  const Strings& only = batch.settings.only_variants;
  for (const VariantResult& variant : stored->variants) {
    if (variant.ruling.verdict == Verdict::judge_error) return "the judge failed last time";
    if (variant.ruling.reason == left_out_reason && (only.empty() || contains(only, variant.variant)))
      return "a variant was left out";
  }
  return "";
}

Seconds Agenda::estimate() const {
  const bool on_cpu = judge->backend() == "cpu";
  Seconds measuring{0};
  Seconds compiling{0};
  for (const Assignment& assignment : due) {
    measuring += assignment.estimate / static_cast<double>(devices.size());
    if (!assignment.is_reference())
      compiling += Seconds{on_cpu ? 1.5 : 7} / static_cast<double>(std::min(worker_count(), due.size()));
  }
  return on_cpu ? measuring + compiling : std::max(measuring, compiling);
}

Agenda make_agenda(const Batch& batch, const std::string& backend, const std::vector<Entry>& stored) {
  Agenda agenda{std::make_unique<Judge>(backend, batch.device.value_or(0))};
  const Ledger ledger(stored);
  std::set<std::string> models;
  int number = 0;
  for (const DeviceFacts& facts : agenda.judge->all_devices()) {
    if (batch.device.value_or(number) == number) {
      agenda.devices[number] = printable(facts.name);
      if (models.insert(facts.name).second) add_model(batch, facts, ledger, agenda);
    }
    ++number;
  }
  std::ranges::stable_partition(agenda.due, &Assignment::is_reference);
  return agenda;
}

}  // namespace opjudge
