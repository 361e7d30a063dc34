// Finds the entries in a submissions tree.
#include "harness/intake/tree.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <map>
#include <regex>

#include "harness/languages/python/solution.hpp"
#include "scoring/entry/entry.hpp"

namespace opjudge {
namespace {

bool is_script(const fs::path& file) { return language_of(file)->is_for_scripts_too(); }

bool is_folder(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

// A file that an entry includes or is linked with is no stray one, whatever the contest's limit will say of it.
void warn_of_strays(std::vector<fs::path> strays, const std::map<std::string, TeamFiles>& entries,
                    const Catalogue& catalogue, Tree& tree) {
  // A team keeps scripts beside its entries. A solution's JSON, or a script with nearly an operator's name, is
  // none.
  const auto is_own_script = [&](const fs::path& file) {
    return is_script(file) && extension_of(file) != ".json" && !nearest_file_name(file, catalogue);
  };
  if (!entries.empty()) std::erase_if(strays, is_own_script);
  for (const auto& [name, entry] : entries) {
    for (const fs::path& file : strays.empty() ? std::vector<fs::path>{} : entry.files) {
      for (const auto& used : gather_sources({file}, mebibytes(64)).headers)
        std::erase_if(strays, [&](const fs::path& stray) {
          return lowercase(stray.filename().string()) == lowercase(used.first);
        });
    }
  }
  for (const fs::path& file : strays) {
    const std::optional<std::string> meant = nearest_file_name(file, catalogue);
    const std::string advice = meant ? "did you mean " + *meant + "?" : fault_of_definition(file);
    tree.warnings.push_back(file.string() + " fits no operator and is not judged" +
                            (advice.empty() ? "" : "; " + advice));
  }
}

void warn_of_hidden_script(const TeamFiles& entry, Tree& tree) {
  const auto script = std::ranges::find_if(entry.files, is_script);
  if (script == entry.files.end() || std::ranges::all_of(entry.files, is_script)) return;
  std::vector<const Backend*> taken;
  for (const Backend* backend : backends_of(*script)) {
    if (std::ranges::none_of(entry.candidates(*backend), is_script)) taken.push_back(backend);
  }
  if (!taken.empty())
    tree.warnings.push_back(fmt::format("{} is not judged on {}, where the team has a C++ file for {}",
                                        script->string(), either_of(taken), entry.op->name));
}

void scan_team(const std::vector<fs::path>& folders, const Catalogue& catalogue, Tree& tree) {
  const fs::path& folder = folders.front();
  std::map<std::string, TeamFiles> found;
  std::vector<fs::path> strays;
  std::vector<fs::path> files;
  for (const fs::path& each : folders) std::ranges::copy(visible_children(each), std::back_inserter(files));
  for (const fs::path& file : files) {
    if (language_of(file) == nullptr || is_folder(file)) continue;
    if (const Operator* op = operator_by_name_or_content(file, catalogue)) {
      found.try_emplace(op->name, TeamFiles{team_name(folder), op, {}}).first->second.files.push_back(file);
    } else {
      strays.push_back(file);
    }
  }
  warn_of_strays(strays, found, catalogue, tree);
  if (found.empty())
    tree.warnings.push_back(folder.string() + " holds no submission" +
                            (strays.empty() ? "; submissions go directly in a team's folder" : ""));
  if (!is_utf8(folder.filename().string()))
    tree.warnings.push_back(printable(folder.string()) +
                            " is not named in UTF-8, so its team is shown with escapes; `convmv` renames it");
  if (folders.size() > 1)
    tree.warnings.push_back(fmt::format("{} spell one name in different ways, and are judged as the one team {}",
                                        join(Strings(folders.begin(), folders.end()), " and "), team_name(folder)));
  for (auto& [name, entry] : found) {
    warn_of_hidden_script(entry, tree);
    tree.entries.push_back(std::move(entry));
  }
}

// A benchmark may keep a run's entries side by side, in files that are named for their problems and their teams.
class RunFiles {
 public:
  explicit RunFiles(const Catalogue& catalogue) {
    for (const Operator& op : catalogue.all()) {
      if (op.problem && !op.problem->run_files.empty()) patterns_.emplace_back(&op, op.problem->run_files);
    }
  }

  bool are_expected() const { return !patterns_.empty(); }

  std::optional<TeamFiles> entry_in(const fs::path& file) const {
    const std::string name = lowercase(file.filename().string());
    for (const auto& [op, pattern] : patterns_) {
      if (std::smatch match; std::regex_match(name, match, pattern))
        return TeamFiles{printable(match.str(1)), op, {file}};
    }
    return std::nullopt;
  }

 private:
  std::vector<std::pair<const Operator*, std::regex>> patterns_;
};

}  // namespace

std::string bare_name(const fs::path& file) {
  constexpr std::string_view suffix = "_algorithm";
  std::string stem = lowercase(file.stem().string());
  if (stem.ends_with(suffix)) stem.resize(stem.size() - suffix.size());
  return stem;
}

const Operator* operator_of(const fs::path& file, const Catalogue& catalogue) {
  for (const std::string& name : {file.stem().string(), bare_name(file)}) {
    if (const Operator* op = catalogue.find(name)) return op;
  }
  const std::optional<TeamFiles> of_run = RunFiles(catalogue).entry_in(file);
  return of_run ? of_run->op : nullptr;
}

const Operator* operator_by_name_or_content(const fs::path& file, const Catalogue& catalogue) {
  const Operator* named = operator_of(file, catalogue);
  return named != nullptr ? named : catalogue.find(definition_named_in(file));
}

std::optional<std::string> nearest_file_name(const fs::path& file, const Catalogue& catalogue) {
  const std::string name = nearest(bare_name(file), catalogue.names());
  if (!is_near(bare_name(file), name)) return std::nullopt;
  return name + lowercase(file.extension().string());
}

std::string team_name(const fs::path& folder) { return printable(folder.filename().string()); }

std::vector<fs::path> TeamFiles::candidates(const Backend& backend) const {
  std::map<Fit, std::vector<fs::path>> by_fit;
  for (const fs::path& file : files) by_fit[language_of(file)->fit(file, backend)].push_back(file);
  by_fit.erase(Fit::none);
  return by_fit.empty() ? std::vector<fs::path>{} : by_fit.rbegin()->second;
}

Tree scan_tree(const fs::path& root, const Catalogue& catalogue, const std::optional<Strings>& only) {
  if (!is_folder(root) || access(root.c_str(), R_OK | X_OK) != 0)
    throw InputError(root.string() + ": not a readable folder");
  Tree tree;
  std::vector<std::vector<fs::path>> teams;
  std::map<std::string, std::size_t> places;  // in `teams`, by folded name
  const RunFiles run_files(catalogue);
  for (const fs::path& child : visible_children(root)) {
    const std::optional<TeamFiles> of_run = run_files.entry_in(child);
    const std::string team = of_run ? of_run->team : team_name(child);
    if (only && std::ranges::find(*only, folded(team), folded) == only->end()) continue;
    if (of_run) {
      tree.entries.push_back(*of_run);
    } else if (run_files.are_expected() && language_of(child) != nullptr) {
      tree.warnings.push_back(child.string() +
                              " is not judged: it is in no team's folder, and is named for none of the problems");
    } else if (!is_folder(child)) {
      if (language_of(child) != nullptr && (!is_script(child) || operator_of(child, catalogue) != nullptr))
        tree.warnings.push_back(child.string() + " is in no team's folder and is not judged");
    } else if (folded(team) == reference_team) {
      tree.warnings.push_back(
          child.string() +
          " is not judged: the name 'reference' is reserved for the operator's own implementation");
    } else if (team != "__MACOSX") {
      const auto [place, is_new] = places.try_emplace(folded(team), teams.size());
      (is_new ? teams.emplace_back() : teams[place->second]).push_back(child);
    }
  }
  for (const std::vector<fs::path>& folders : teams) scan_team(folders, catalogue, tree);
  return tree;
}

}  // namespace opjudge
