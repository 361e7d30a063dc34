// Judges a stored entry again.
#include "harness/inspect/replay.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/statistics.hpp"
#include "harness/results/results.hpp"
#include "scoring/record/paths.hpp"

namespace opjudge {

StoredEntry StoredEntry::read(const fs::path& file) {
  StoredEntry stored{read_entry(file), file};
  if (stored.entry.seed.empty()) throw InputError(file.string() + ": this entry was never judged");
  const Entry& entry = stored.entry;
  if (entry.checks_version > latest_checks_version)
    throw InputError(file.string() +
                     ": a later release of opjudge made this entry's inputs, and only that can repeat them");
  for (fs::path folder = fs::absolute(file); stored.results.empty() && folder.has_relative_path();) {
    folder = folder.parent_path();
    for (const std::string* digest : {&entry.source.digest, &entry.provenance.contest_sha256}) {
      if (!digest->empty() && fs::exists(folder / record_path::sources(*digest))) stored.results = folder;
    }
    // The reference has no source there, and a suite no file.
    if (fs::exists(folder / "charter.yaml")) stored.results = folder;
  }
  return stored;
}

// An entry from before release 0.2.0 names no copies of operators. The folder's last scoring may know of them.
LoadedContest StoredEntry::contest(const RuleFlags& flags) const {
  // The tests keep their sources apart, and share the contest's copies with the ranked submissions.
  const fs::path contest_folder = results == tests_folder(results.parent_path()) && !read_stored_rules(results)
                                      ? results.parent_path()
                                      : results;
  RulesOrigin origin = origin_of(entry);
  origin.entry_rules = entry.provenance.entry_rules;
  if (const std::optional<StoredRules> stored =
          contest_folder.empty() ? std::nullopt : read_stored_rules(contest_folder)) {
    origin.python = stored->origin.python;
    origin.encoding = contest_encoding_of(contest_folder);
    if (origin.copies_sha256.empty()) {
      origin.copies_sha256 = stored->origin.copies_sha256;
      origin.operator_dirs = stored->origin.operator_dirs;
      origin.problem_rules = stored->origin.problem_rules;
    }
  }
  return contest_as_kept(contest_folder, origin, entry.provenance.suite, flags);
}

Submission StoredEntry::submission(const fs::path& source, const Contest& contest) const {
  const SubmissionRecord record{entry.team, entry.operator_name, entry.submitted_at, {entry.backend}, entry.source};
  if (entry.team == reference_team) return {record};
  const fs::path kept = results / record_path::main_source(entry.source);
  const fs::path main = !source.empty()                        ? source
                        : !results.empty() && fs::exists(kept) ? kept
                                                               : fs::path(entry.source.path);
  if (!fs::exists(main) || language_of(main) == nullptr)
    throw InputError(
        fmt::format("{}: its source is not at hand; name {} after it", file.string(), entry.source.file));
  const Sources whole = gather_sources({main}, mebibytes(1024));
  if (entry.source.digest.empty() ? whole.sha256 != entry.source.sha256 : whole.digest() != entry.source.digest)
    throw InputError(fmt::format(
        "{} is not the source that {} records; to judge it all the same, give it to the command run with --seed {}",
        main.string(), file.string(), entry.seed));
  return {record, gather_sources({main}, contest.limits.source_size)};
}

Entry replay(const Entry& stored, const Submission& submission, Rules rules, Device& device, Observer& observer) {
  rules.options.mode = enum_named<Mode>(stored.provenance.mode).value_or(Mode::all);
  rules.options.checks_version = stored.checks_version;
  if (RulesHashes(rules, device).rules() != stored.rules)
    observer.warn("the cases, rules or method are not those that the entry was judged by");
  const Submission judged = stored.team == reference_team ? reference_submission(rules.op(), device) : submission;

  // Variants that were judged at different times may have seeds of their own. The entry's comes last.
  std::map<std::string, Strings> others;
  Strings usual;
  for (const std::string& variant : rules.of_operator->variants) {
    const VariantResult* old = stored.find(variant);
    if (rules.options.wants(variant))
      (old != nullptr && !old->seed.empty() ? others[old->seed] : usual).push_back(variant);
  }
  std::vector<std::pair<std::string, Strings>> groups(others.begin(), others.end());
  if (!usual.empty()) groups.emplace_back(stored.seed, usual);
  for (const auto& [seed, variants] : groups) {
    rules.options.seed = seed;
    rules.options.only_variants = variants;
    rules.options.earlier = std::make_shared<const Judging>(judge(judged, rules, device, observer));
  }
  return rules.options.earlier->entry;
}

std::string compare_with_stored(const Entry& stored, const Entry& now) {
  const std::string text = fmt::format("It was {} on {}, and is {} now", name_of(stored.status.verdict),
                                       stored.device, name_of(now.status.verdict));
  std::vector<double> ratios;
  for (const VariantResult& variant : now.variants) {
    const VariantResult* old = stored.find(variant.variant);
    for (std::size_t i = 0; old != nullptr && i < std::min(old->cases.size(), variant.cases.size()); ++i)
      ratios.push_back(variant.cases[i].time_us / old->cases[i].time_us);
  }
  if (ratios.empty() || stored.rules != now.rules) return text + ".";
  return fmt::format("{}, in {:.3f} times the time.", text, geometric_mean(ratios));
}

}  // namespace opjudge
