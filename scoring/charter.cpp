// Whose results a folder holds, and how they are ranked.
#include "scoring/charter.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/quantity.hpp"
#include "base/yaml_input.hpp"

namespace opjudge {
namespace {

constexpr const char* charter_file = "charter.yaml";

std::string describe(const Charter& charter) {
  return fmt::format("the contest '{}'{}", charter.contest,
                     charter.suite.empty() ? "" : " on the suite " + charter.suite);
}

}  // namespace

void Charter::require_same(const Charter& other, const fs::path& folder) const {
  if (contest == other.contest && suite == other.suite) return;
  throw InputError(
      fmt::format("{} holds the results of {}, not of {}; choose another folder, or if the contest was only "
                  "renamed, edit {} there",
                  folder.string(), describe(*this), describe(other), charter_file));
}

std::optional<Charter> read_charter(const fs::path& results) {
  if (!fs::exists(results / charter_file)) return std::nullopt;
  const YamlNode root = load_yaml(results / charter_file);
  if (root.at("format").scalar() != "1") root.at("format").fail("this opjudge reads format 1");
  Charter charter{.contest = root.at("contest").scalar(),
                  .suite = root.at("suite").scalar(),
                  .keep_best = root.at("keep").choice("way of keeping", {"latest", "best"}) == "best",
                  .ranking = {points_named(root.at("points").choice("kind of points", points_names)),
                              root.at("guests").scalars()}};
  for (const YamlNode* row : root.at("operators").items())
    charter.ranking.operators[row->at("operator").scalar()] = {
        row->at("weight").parse(parse_number),
        static_cast<std::size_t>(std::max<std::int64_t>(row->at("variants").parse(parse_count), 1))};
  for (const YamlNode* row : root.at("disqualified").items())
    charter.ranking.disqualified[row->at("team").scalar()] = row->at("reason").scalar();
  return charter;
}

void write_charter(const fs::path& results, const Charter& charter) {
  const RankingRules& rules = charter.ranking;
  Document document{{"format", 1},
                    {"contest", charter.contest},
                    {"suite", charter.suite},
                    {"keep", charter.keep_best ? "best" : "latest"},
                    {"points", points_names[static_cast<std::size_t>(rules.points)]},
                    {"guests", rules.guests},
                    {"operators", Document::array()},
                    {"disqualified", Document::array()}};
  for (const auto& [name, event] : rules.operators)
    document["operators"].push_back({{"operator", name}, {"weight", event.weight}, {"variants", event.variants}});
  for (const auto& [team, reason] : rules.disqualified)
    document["disqualified"].push_back({{"team", team}, {"reason", reason}});
  write_atomically(results / charter_file, to_yaml(document));
}

Charter implied_charter(const std::vector<Entry>& entries) {
  Charter charter{.contest = "Leaderboard"};
  for (const Entry& entry : entries) {
    std::size_t& variants = charter.ranking.operators[entry.operator_name].variants;
    variants = std::max(variants, entry.variants.size());
  }
  return charter;
}

}  // namespace opjudge
