// Finds the entries in a submissions tree.
#include "harness/contest/tree.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "scoring/entry.hpp"

namespace opjudge {
namespace {

std::string bare_name(const fs::path& file) {
  constexpr std::string_view suffix = "_algorithm";
  std::string stem = lowercase(file.stem().string());
  if (stem.ends_with(suffix)) stem.resize(stem.size() - suffix.size());
  return stem;
}

bool is_folder(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

void scan_team(const fs::path& folder, const Catalogue& catalogue, Tree& tree) {
  std::map<std::string, Submission> found;
  for (const fs::path& file : visible_children(folder)) {
    if (language_of(file) == nullptr || is_folder(file)) continue;
    if (const Operator* op = operator_of(file, catalogue)) {
      found.try_emplace(op->name, Submission{team_name(folder), op, {}}).first->second.files.push_back(file);
    } else {
      tree.warnings.push_back(fmt::format("{} fits no operator and is not judged; did you mean {}?", file.string(),
                                          nearest_file_name(file, catalogue)));
    }
  }
  if (found.empty())
    tree.warnings.push_back(folder.string() + " holds no entry; entries go directly in a team's folder");
  for (auto& [name, submission] : found) tree.submissions.push_back(std::move(submission));
}

}  // namespace

const Language* language_of(const fs::path& file) {
  static const std::vector<Language> languages{{".cpp", {"cpu"}, "cpu"},
                                               {".cc", {"cpu"}, "cpu"},
                                               {".cu", {"cuda"}, "cuda"},
                                               {".hip", {"hip", "cuda"}, "hip"},
                                               {".maca", {"cuda", "hip"}, ""}};
  const auto found = std::ranges::find(languages, lowercase(file.extension().string()), &Language::extension);
  return found == languages.end() ? nullptr : &*found;
}

const Operator* operator_of(const fs::path& file, const Catalogue& catalogue) {
  const Operator* exact = catalogue.find(file.stem().string());
  return exact != nullptr ? exact : catalogue.find(bare_name(file));
}

std::string nearest_file_name(const fs::path& file, const Catalogue& catalogue) {
  return nearest(bare_name(file), catalogue.names()) + lowercase(file.extension().string());
}

std::string team_name(const fs::path& folder) { return printable(decode(folder.filename().string())); }

std::vector<fs::path> Submission::candidates(const std::string& backend) const {
  std::vector<fs::path> native;
  std::vector<fs::path> mapped;
  for (const fs::path& file : files) {
    const Language& language = *language_of(file);
    if (contains(language.backends, backend)) (language.native == backend ? native : mapped).push_back(file);
  }
  return native.empty() ? mapped : native;
}

Tree scan_tree(const fs::path& root, const Catalogue& catalogue, const std::optional<Strings>& only) {
  if (!is_folder(root) || access(root.c_str(), R_OK | X_OK) != 0)
    throw InputError(root.string() + ": not a readable folder");
  Tree tree;
  std::set<std::string> teams;
  for (const fs::path& child : visible_children(root)) {
    const std::string team = team_name(child);
    if (only && !contains(*only, team)) continue;
    if (!is_folder(child)) {
      if (language_of(child) != nullptr)
        tree.warnings.push_back(child.string() + " is in no team's folder and is not judged");
    } else if (lowercase(team) == reference_team) {
      tree.warnings.push_back(child.string() +
                              " is not judged: the name 'reference' is reserved for the default implementation");
    } else if (!teams.insert(team).second) {
      tree.warnings.push_back(child.string() + " is not judged: another folder spells the same team's name");
    } else if (team != "__MACOSX") {
      scan_team(child, catalogue, tree);
    }
  }
  return tree;
}

}  // namespace opjudge
