// Takes a tree's files into a record.
#include "harness/organize/tree_intake.hpp"

#include "harness/organize/kept_files.hpp"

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

TreeIntake::TreeIntake(const Batch& batch) : batch_(batch) {
  for (StoredHistory& history : batch.record.histories()) {
    spellings_[folded(history.team)].push_back(history.team);
    histories_[{history.team, history.operator_name}] = std::move(history);
  }
}

std::string TreeIntake::recorded_name(const std::string& team) const {
  const auto known = spellings_.find(folded(team));
  return known == spellings_.end() || contains(known->second, team) ? team : known->second.front();
}

std::vector<Participant> TreeIntake::submit(const std::vector<TeamFiles>& entries, bool dry_run) const {
  std::vector<Participant> participants;
  for (const TeamFiles& entry : entries) {
    const std::string team = recorded_name(entry.team);
    const auto known = histories_.find({team, entry.op->name});
    Participant participant{
        known != histories_.end() ? TeamHistory(known->second) : TeamHistory{team, entry.op->name},
        batch_.contest.find(entry.op->name)};
    std::map<std::vector<fs::path>, Strings> claims;  // the back ends that each file is the team's best for
    for (const Backend& backend : all_backends()) claims[entry.candidates(backend)].push_back(backend.name);
    for (const auto& [files, backends] : claims) {
      if (files.empty() ||
          std::ranges::find_first_of(batch_.backends, backends, {}, &Backend::name) == batch_.backends.end())
        continue;
      Sources sources = gather_sources(files, batch_.contest.limits.source_size);
      const SourceFacts source{.file = sources.name, .digest = sources.digest()};
      SubmissionRecord record{team, entry.op->name, system_time().timestamp(), backends};
      std::erase_if(record.backends, [&](const std::string& backend) {
        const SubmissionRecord* latest = participant.history.latest_for(backend);
        return latest != nullptr && same_source(latest->source, source);
      });
      if (!record.backends.empty()) {
        record.source = sources.facts();
        record.refusal = sources.refusal;
        if (dry_run) participant.history.submissions.push_back(record);
        if (!dry_run) participant.history = batch_.record.submit(record, files_to_keep(sources));
      }
      std::ranges::copy(backends, std::back_inserter(participant.backends));
      participant.at_hand[source.digest] = std::move(sources);
    }
    participants.push_back(std::move(participant));
  }
  return participants;
}

std::vector<std::pair<const StoredHistory*, Strings>> TreeIntake::gone_from(const Tree& tree) const {
  std::map<std::pair<std::string, std::string>, const TeamFiles*> present;
  for (const TeamFiles& entry : tree.entries) present[{recorded_name(entry.team), entry.op->name}] = &entry;
  std::vector<std::pair<const StoredHistory*, Strings>> gone;
  for (const auto& [key, history] : histories_) {
    const auto entry = present.find(key);
    Strings backends;
    for (const Backend& backend : all_backends()) {
      if (history.team != reference_team && history.latest_for(backend.name) != nullptr &&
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
      const JudgingSummary* standing = standing_judging(*history, device, batch_.record.rules());
      if (standing != nullptr && contains(backends, standing->backend())) found.push_back(*standing);
    }
  }
  return found;
}

void TreeIntake::prune(const Tree& tree) const {
  for (const auto& [history, backends] : gone_from(tree))
    batch_.record.submit(
        {.team = history->team, .operator_name = history->operator_name, .backends = backends, .withdrawal = true},
        {});
}

}  // namespace opjudge
