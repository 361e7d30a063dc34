// Today's rules of a results folder.
#include "scoring/record/stored_rules.hpp"

#include <fmt/format.h>

#include <map>

#include "base/serialize.hpp"

namespace opjudge {
namespace {

constexpr const char* stored_rules_file = "charter.yaml";

std::string describe_contest(const StoredRules& rules) {
  return fmt::format("the contest '{}'{}", rules.contest,
                     rules.suite.empty() ? "" : " on the suite " + rules.suite);
}

}  // namespace

void StoredRules::require_same_contest(const StoredRules& other, const fs::path& folder) const {
  if (contest == other.contest && suite == other.suite) return;
  throw InputError(
      fmt::format("{} holds the results of {}, not of {}; choose another folder, or if the contest was only "
                  "renamed, edit {} there",
                  folder.string(), describe_contest(*this), describe_contest(other), stored_rules_file));
}

bool StoredRules::is_assignment(const std::string& operator_name) const {
  const auto own = std::ranges::find(times.of_operators, operator_name, &OperatorTimes::operator_name);
  const bool has_own_end = own != times.of_operators.end() && (!own->deadline.empty() || !own->late_until.empty());
  return has_own_end || grading.scale_of(operator_name) != nullptr;
}

// Entries from before release 0.2.0 lack some of the hashes, and are held to what they have.
bool StoredRules::sets_conditions_of(const JudgingSummary& judging) const {
  const auto differ = [](const std::string& a, const std::string& b) { return !a.empty() && !b.empty() && a != b; };
  const SubmissionRecord& submission = judging.submission;
  if (differ(judging.contest_rules, ranking.contest_rules(submission.operator_name, judging.backend())))
    return false;
  if (!judging.contest_conditions.empty())
    return !differ(judging.contest_conditions,
                   ranking.contest_conditions(submission.operator_name, submission.team));
  return submission.team == reference_team || !differ(judging.limits, limits);
}

std::optional<StoredRules> read_stored_rules(const fs::path& results) {
  if (!fs::exists(results / stored_rules_file)) return std::nullopt;
  const YamlNode root = load_yaml(results / stored_rules_file);
  if (root.at("format").scalar() != "1") root.at("format").fail("this opjudge reads format 1");
  StoredRules rules;
  read_fields(root, rules);
  return rules;
}

void write_stored_rules(const fs::path& results, const StoredRules& rules) {
  Document document{{"format", 1}};
  write_fields(document, rules);
  const std::string text = to_yaml(document);
  if (read_if_present(results / stored_rules_file) != text) write_durably(results / stored_rules_file, text);
}

StoredRules implied_rules(const std::vector<Entry>& entries) {
  std::map<std::string, std::size_t> variants;
  for (const Entry& entry : entries)
    variants[entry.operator_name] =
        std::max({variants[entry.operator_name], entry.variants.size(), std::size_t{1}});
  StoredRules rules{.contest = "Leaderboard"};
  for (const auto& [name, count] : variants) rules.ranking.operators.push_back({name, 1, count});
  return rules;
}

}  // namespace opjudge
