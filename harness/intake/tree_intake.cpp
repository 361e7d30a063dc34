// Takes a tree's files into a record.
#include "harness/intake/tree_intake.hpp"

#include "harness/queue/rejudge.hpp"
#include "harness/results/kept_files.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge {

std::vector<TeamFiles> select_entries(const Tree& tree, const Strings& teams,
                                      const std::vector<const OperatorRules*>& operators,
                                      const std::vector<const Backend*>& backends) {
  Strings known;
  for (const TeamFiles& entry : tree.entries) {
    if (known.empty() || known.back() != entry.team) known.push_back(entry.team);
  }
  const Strings chosen = spelled_as_known(teams, known);
  std::vector<TeamFiles> selected = tree.entries;
  std::erase_if(selected, [&](const TeamFiles& entry) {
    return (!teams.empty() && !contains(chosen, entry.team)) ||
           std::ranges::find(operators, entry.op, &OperatorRules::op) == operators.end() ||
           std::ranges::all_of(backends,
                               [&](const Backend* backend) { return entry.candidates(*backend).empty(); });
  });
  return selected;
}

std::vector<TeamFiles> select_shard(const std::vector<TeamFiles>& entries, const Shard& shard) {
  std::vector<TeamFiles> part;
  for (std::size_t i = shard.number - 1; i < entries.size(); i += shard.count) part.push_back(entries[i]);
  return part;
}

TreeIntake::TreeIntake(const ContestFolder& folder) : folder_(folder) {
  for (StoredHistory& history : folder.record().histories()) {
    spellings_[folded(history.team)].push_back(history.team);
    histories_[{history.team, history.operator_name}] = std::move(history);
  }
}

std::string TreeIntake::recorded_name(const std::string& team) const {
  const auto known = spellings_.find(folded(team));
  return known == spellings_.end() || contains(known->second, team) ? team : known->second.front();
}

std::vector<TeamHistory> TreeIntake::submit(const std::vector<TeamFiles>& entries, const Strings& backends,
                                            bool dry_run) const {
  std::vector<TeamHistory> histories;
  for (const TeamFiles& entry : entries) {
    const std::string team = recorded_name(entry.team);
    const auto known = histories_.find({team, entry.op->name});
    TeamHistory history =
        known != histories_.end() ? TeamHistory(known->second) : TeamHistory{team, entry.op->name};
    std::map<std::vector<fs::path>, Strings> claims;  // the back ends that each file is the team's best for
    for (const Backend& backend : all_backends()) claims[entry.candidates(backend)].push_back(backend.name);
    for (const auto& [files, fitting] : claims) {
      if (files.empty() || std::ranges::find_first_of(fitting, backends) == fitting.end()) continue;
      const Sources sources = gather_sources(files, folder_.contest().limits.source_size);
      const SourceFacts source{.file = sources.name, .digest = sources.digest()};
      SubmissionRecord record{team, entry.op->name, system_time().timestamp(), fitting};
      std::erase_if(record.backends, [&](const std::string& backend) {
        return history.has_file(source, backend, "", folder_.rules().times);
      });
      if (record.backends.empty()) {
        if (!dry_run) keep_sources(folder_.path(), source.digest, files_to_keep(sources));  // mends a lost copy
        continue;
      }
      record.source = sources.facts();
      record.refusal = sources.refusal;
      if (dry_run) history.submissions.push_back(record);
      if (!dry_run) history = folder_.record().submit(record, files_to_keep(sources));
    }
    histories.push_back(std::move(history));
  }
  return histories;
}

std::vector<std::pair<const StoredHistory*, Strings>> TreeIntake::gone_from(const Tree& tree) const {
  std::map<std::pair<std::string, std::string>, const TeamFiles*> present;
  for (const TeamFiles& entry : tree.entries) present[{recorded_name(entry.team), entry.op->name}] = &entry;
  std::vector<std::pair<const StoredHistory*, Strings>> gone;
  for (const auto& [key, history] : histories_) {
    const auto entry = present.find(key);
    Strings backends;
    for (const Backend& backend : all_backends()) {
      if (history.team != reference_team && history.latest_from_tree(backend.name) != nullptr &&
          (entry == present.end() || entry->second->candidates(backend).empty()))
        backends.push_back(backend.name);
    }
    if (!backends.empty()) gone.emplace_back(&history, std::move(backends));
  }
  return gone;
}

std::vector<JudgingSummary> TreeIntake::orphans(const Tree& tree) const {
  std::vector<JudgingSummary> found;
  for (const auto& [history, backends] : gone_from(tree)) {
    for (const std::string& device : history->devices()) {
      const JudgingSummary* standing = standing_judging(*history, device, folder_.rules());
      if (standing == nullptr || !contains(backends, standing->backend())) continue;
      const auto is_its_upload = [&](const SubmissionRecord& one) {
        return one.is_upload() && one.id() == standing->submission.id();
      };
      if (std::ranges::none_of(history->submissions, is_its_upload)) found.push_back(*standing);
    }
  }
  return found;
}

void TreeIntake::prune(const Tree& tree) const {
  for (const auto& [history, backends] : gone_from(tree))
    folder_.record().submit(
        {.team = history->team, .operator_name = history->operator_name, .backends = backends, .withdrawal = true},
        {});
}

}  // namespace opjudge
