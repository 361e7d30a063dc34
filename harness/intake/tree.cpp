// Finds the entries in a submissions tree.
#include "harness/intake/tree.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <map>

#include "harness/languages/python/python_language.hpp"
#include "scoring/entry/entry.hpp"

namespace opjudge {
namespace {

bool is_python(const fs::path& file) { return language_of(file) == &python_language(); }

bool is_folder(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

// A file that an entry includes or is linked with is no stray one, whatever the contest's limit will say of it.
void warn_of_strays(std::vector<fs::path> strays, const std::map<std::string, TeamFiles>& entries,
                    const Catalogue& catalogue, Tree& tree) {
  if (!entries.empty()) std::erase_if(strays, is_python);  // a team keeps scripts beside its entries
  for (const auto& [name, entry] : entries) {
    for (const fs::path& file : strays.empty() ? std::vector<fs::path>{} : entry.files) {
      for (const auto& used : gather_sources({file}, mebibytes(64)).headers)
        std::erase_if(strays, [&](const fs::path& stray) {
          return lowercase(decode(stray.filename().string())) == lowercase(used.first);
        });
    }
  }
  for (const fs::path& file : strays)
    tree.warnings.push_back(fmt::format("{} fits no operator and is not judged; did you mean {}?", file.string(),
                                        nearest_file_name(file, catalogue)));
}

void scan_team(const std::vector<fs::path>& folders, const Catalogue& catalogue, Tree& tree) {
  const fs::path& folder = folders.front();
  std::map<std::string, TeamFiles> found;
  std::vector<fs::path> strays;
  std::vector<fs::path> files;
  for (const fs::path& each : folders) std::ranges::copy(visible_children(each), std::back_inserter(files));
  for (const fs::path& file : files) {
    if (language_of(file) == nullptr || is_folder(file)) continue;
    if (const Operator* op = operator_of(file, catalogue)) {
      found.try_emplace(op->name, TeamFiles{team_name(folder), op, {}}).first->second.files.push_back(file);
    } else {
      strays.push_back(file);
    }
  }
  warn_of_strays(std::move(strays), found, catalogue, tree);
  if (found.empty())
    tree.warnings.push_back(folder.string() + " holds no entry; entries go directly in a team's folder");
  if (folders.size() > 1)
    tree.warnings.push_back(fmt::format("{} spell one name in different ways, and are judged as the one team {}",
                                        join(Strings(folders.begin(), folders.end()), " and "), team_name(folder)));
  for (auto& [name, entry] : found) {
    const auto hidden = std::ranges::find_if(entry.files, is_python);
    if (hidden != entry.files.end() && !std::ranges::all_of(entry.files, is_python))
      tree.warnings.push_back(
          fmt::format("{} is not judged, since the team has a C++ file for {}", hidden->string(), name));
    tree.entries.push_back(std::move(entry));
  }
}

struct RunFile {
  std::string team, level, number;
};

// KernelBench names the files of a run level_<N>_problem_<number>_sample_<S>_kernel.py. Each sample is a team.
std::optional<RunFile> as_run_file(const fs::path& file) {
  const Strings words = split(lowercase(file.filename().string()), '_');
  if (words.size() != 7 || words[0] != "level" || words[2] != "problem" || words[4] != "sample" ||
      words[6] != "kernel.py")
    return std::nullopt;
  return RunFile{"sample_" + printable(words[5]), words[1], words[3]};
}

const Operator* problem_of(const RunFile& file, const Catalogue& catalogue) {
  const auto found = std::ranges::find_if(catalogue.all(), [&](const Operator& op) {
    return op.python && op.python->form == PythonOperator::Form::kernelbench &&
           op.name.starts_with(file.number + "_") &&
           (op.python->level == 0 || std::to_string(op.python->level) == file.level);
  });
  return found == catalogue.all().end() ? nullptr : &*found;
}

void add_run_file(const fs::path& path, const RunFile& file, const Catalogue& catalogue, Tree& tree) {
  if (const Operator* op = problem_of(file, catalogue)) return tree.entries.push_back({file.team, op, {path}});
  tree.warnings.push_back(fmt::format("{} is not judged: --operators names no problem {} of level {}",
                                      path.string(), file.number, file.level));
}

}  // namespace

std::string bare_name(const fs::path& file) {
  constexpr std::string_view suffix = "_algorithm";
  std::string stem = lowercase(file.stem().string());
  if (stem.ends_with(suffix)) stem.resize(stem.size() - suffix.size());
  return stem;
}

const Operator* operator_of(const fs::path& file, const Catalogue& catalogue) {
  if (const std::optional<RunFile> of_run = as_run_file(file)) return problem_of(*of_run, catalogue);
  const Operator* exact = catalogue.find(file.stem().string());
  return exact != nullptr ? exact : catalogue.find(bare_name(file));
}

std::string nearest_file_name(const fs::path& file, const Catalogue& catalogue) {
  return nearest(bare_name(file), catalogue.names()) + lowercase(file.extension().string());
}

std::string team_name(const fs::path& folder) { return printable(decode(folder.filename().string())); }

std::vector<fs::path> TeamFiles::candidates(const Backend& backend) const {
  std::map<Fit, std::vector<fs::path>> by_fit;
  for (const fs::path& file : files) by_fit[language_of(file)->fit(file, backend)].push_back(file);
  by_fit.erase(Fit::none);
  if (!std::ranges::all_of(files, is_python)) by_fit.erase(Fit::portable);
  return by_fit.empty() ? std::vector<fs::path>{} : by_fit.rbegin()->second;
}

Tree scan_tree(const fs::path& root, const Catalogue& catalogue, const std::optional<Strings>& only) {
  if (!is_folder(root) || access(root.c_str(), R_OK | X_OK) != 0)
    throw InputError(root.string() + ": not a readable folder");
  Tree tree;
  std::vector<std::vector<fs::path>> teams;
  std::map<std::string, std::size_t> places;  // in `teams`, by folded name
  for (const fs::path& child : visible_children(root)) {
    const std::optional<RunFile> of_run = as_run_file(child);
    const std::string team = of_run ? of_run->team : team_name(child);
    if (only && std::ranges::find(*only, folded(team), folded) == only->end()) continue;
    if (of_run) {
      add_run_file(child, *of_run, catalogue, tree);
    } else if (!is_folder(child)) {
      if (language_of(child) != nullptr && (!is_python(child) || operator_of(child, catalogue) != nullptr))
        tree.warnings.push_back(child.string() + " is in no team's folder and is not judged");
    } else if (folded(team) == reference_team) {
      tree.warnings.push_back(child.string() +
                              " is not judged: the name 'reference' is reserved for the default implementation");
    } else if (team != "__MACOSX") {
      const auto [place, is_new] = places.try_emplace(folded(team), teams.size());
      (is_new ? teams.emplace_back() : teams[place->second]).push_back(child);
    }
  }
  for (const std::vector<fs::path>& folders : teams) scan_team(folders, catalogue, tree);
  return tree;
}

}  // namespace opjudge
