// Decides whether a pull request keeps to its author's folder.
#include "harness/intake/gate.hpp"

#include <fmt/format.h>

#include "harness/intake/tree.hpp"

namespace opjudge {
namespace {

// Where the contest lists no teams, a folder is that of the author who has its name.
std::string objection_to(const std::string& team, const Contest& contest, const std::string& author) {
  const std::string name = folded(team);
  if (name == reference_team) return "The name 'reference' is reserved for the operator's own implementation.";
  const RankingRules ranking{.disqualified = contest.disqualified};
  if (const Disqualification* ban = ranking.disqualification_of(team))
    return fmt::format("The team {} is disqualified: {}", team, ban->reason);
  const auto listed = contest.authors.find(name);
  if (!contest.authors.empty() && listed == contest.authors.end())
    return fmt::format("The contest has no team {}.", team);
  const bool allowed =
      author.empty() || (contest.authors.empty() ? name == folded(printable(author))
                                                 : contains(listed->second, folded(printable(author))));
  return allowed ? "" : fmt::format("{} may not change the folder of the team {}.", printable(author), team);
}

}  // namespace

Admission admit_changes(const Strings& changes, const fs::path& tree, const Contest& contest,
                        const std::string& author) {
  Admission admission;
  for (const std::string& change : changes) {
    const fs::path inside = fs::path(change).lexically_relative(tree);
    if (!inside.has_parent_path() || inside.begin()->string().starts_with('.')) {
      admission.refusals.push_back(printable(change) + " is outside the teams' folders.");
    } else if (const std::string team = team_name(*inside.begin());
               std::ranges::find(admission.teams, folded(team), folded) == admission.teams.end()) {
      admission.teams.push_back(team);
      if (std::string objection = objection_to(team, contest, author); !objection.empty())
        admission.refusals.push_back(std::move(objection));
    }
  }
  if (author.empty() && admission.teams.size() > 1)
    admission.refusals.push_back("It changes the folders of more than one team: " + join(admission.teams) + ".");
  return admission;
}

}  // namespace opjudge
