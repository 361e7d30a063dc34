// The copies that a results folder keeps of a contest. Each operator and each data file has a folder of its own
// under sources/, so an edit of one copies nothing else.
#include "harness/results/kept_contest.hpp"

#include <fmt/format.h>

#include "base/serialize.hpp"
#include "base/sha256.hpp"
#include "harness/contest/contest_file.hpp"
#include "scoring/record/paths.hpp"

namespace opjudge {
namespace {

// Beside contest.yaml, the files that it extends: extends.yaml lists them, and extends-N.yaml are their copies.
constexpr const char* kept_contest_name = "contest.yaml";
constexpr const char* list_of_extended = "extends.yaml";
constexpr const char* list_of_copies = "copies.yaml";

std::string extended_name(std::size_t number) { return fmt::format("extends-{}.yaml", number + 1); }

FileContents files_of(const Contest& contest) {
  if (contest.file().empty()) return {};
  FileContents files{{kept_contest_name, contest.files.back().text}};
  Document list = Document::array();
  for (std::size_t i = 0; i + 1 < contest.files.size(); ++i) {
    files[extended_name(i)] = contest.files[i].text;
    list.push_back({{"path", printable(contest.files[i].path.string())}, {"suite", contest.files[i].suite}});
  }
  if (!list.empty()) files[list_of_extended] = to_yaml(list);
  return files;
}

// The code and settings in an operator's folder, and whatever else there that they name. Logs and results that
// happen to lie there are left out.
std::vector<fs::path> files_of_own_operator(const fs::path& folder) {
  static const Strings code{".yaml", ".py",  ".cpp", ".cc",  ".cxx", ".c",   ".hpp",
                            ".h",    ".inc", ".inl", ".cuh", ".cu",  ".hip", ".maca"};
  std::vector<fs::path> files;
  std::vector<fs::path> others;
  std::string text;
  for (fs::recursive_directory_iterator item(folder), end; item != end; ++item) {
    const fs::path& path = item->path();
    if (path.filename().native().starts_with('.') || fs::exists(path / "charter.yaml") ||
        path.filename() == "__pycache__") {
      item.disable_recursion_pending();
    } else if (item->is_regular_file() && contains(code, lowercase(path.extension().native()))) {
      files.push_back(path);
      text += lowercase(read_file(path));
    } else if (item->is_regular_file()) {
      others.push_back(path);
    }
  }
  std::ranges::copy_if(others, std::back_inserter(files),
                       [&](const fs::path& path) { return contains(text, lowercase(path.filename().native())); });
  std::ranges::sort(files);
  return files;
}

// The folder above a problem is part of it, since its format may go by that folder's name.
fs::path folder_around(const std::vector<fs::path>& files, const fs::path& path) {
  fs::path folder = path.parent_path().parent_path();
  for (const fs::path& file : files) {
    while (*file.lexically_relative(folder).begin() == "..") folder = folder.parent_path();
  }
  return folder;
}

}  // namespace

// Returns where the copy of `path` will be.
std::string ContestCopies::add(const std::vector<fs::path>& files, const fs::path& path) {
  const fs::path root = folder_around(files, path);
  Strings parts;
  for (const fs::path& file : files)
    parts.insert(parts.end(), {file.lexically_relative(root), sha256_hex(read_file(file))});
  const fs::path folder = record_path::sources(sha256_of_parts(parts));
  for (const fs::path& file : files) copies_[folder / file.lexically_relative(root)] = file;
  originals_.insert(originals_.end(), files.begin(), files.end());
  originals_.push_back(path);
  return folder / path.lexically_relative(root);
}

ContestCopies::ContestCopies(const Catalogue& catalogue, const Contest& contest)
    : contest_digest_(contest.digest()), contest_files_(files_of(contest)) {
  for (const ContestFile& file : contest.files) originals_.push_back(file.path);
  if (catalogue.inputs().empty()) return;
  Document list{{"format", 1}, {"rules", catalogue.has_native_rules() ? "native" : "strict"}};
  for (const Catalogue::Input& input : catalogue.inputs()) {
    Strings copies;
    if (input.kind == Catalogue::Input::Kind::file) copies.push_back(add({input.path}, input.path));
    for (const Operator* op : input.operators)
      copies.push_back(add(op->problem ? op->problem->files : files_of_own_operator(op->path), op->path));
    originals_.push_back(input.path);
    list[input.kind == Catalogue::Input::Kind::file ? "files" : "operators"].push_back(
        {{"name", input.name}, {"copies", copies}});
  }
  list_ = to_yaml(list);
  digest_ = sha256_hex(list_);
}

// The list is last, so whoever finds it finds all that it names.
void ContestCopies::write(const fs::path& results) const {
  keep_sources(results, contest_digest_, contest_files_);
  for (const auto& [copy, original] : copies_) {
    std::error_code absent;
    if (fs::file_size(results / copy, absent) != fs::file_size(original))
      write_durably(results / copy, read_file(original));
  }
  if (!list_.empty()) keep_sources(results, digest_, {{list_of_copies, list_}});
}

void offer_copies(const fs::path& results, const RulesOrigin& origin, Catalogue::UseOfCopies use,
                  Catalogue& catalogue) {
  const fs::path file = results / record_path::sources(origin.copies_sha256) / list_of_copies;
  if (origin.copies_sha256.empty() || !fs::exists(file)) return;
  const YamlNode list = load_yaml(file, {.bytes = std::size_t{16} << 20U, .nodes = 1'000'000});
  if (use == Catalogue::UseOfCopies::always) catalogue.choose_problem_rules(list.at("rules").scalar());
  const auto copies_under = [&](const char* key) {
    Catalogue::CopiesByName copies;
    if (list.find(key) == nullptr) return copies;
    for (const YamlNode* input : list.at(key).items()) {
      for (const std::string& copy : input->at("copies").scalars())
        copies[input->at("name").scalar()].push_back(fs::absolute(results / copy).lexically_normal());
    }
    return copies;
  };
  catalogue.offer_copies({copies_under("operators"), copies_under("files"), use});
}

Contest kept_contest(const fs::path& results, const RulesOrigin& origin, const std::string& suite,
                     Catalogue& catalogue) {
  if (!suite.empty() && !contains(suite_names, suite)) throw InputError(unknown_name("suite", suite, suite_names));
  if (origin.contest_file.empty()) return suite_contest(catalogue, suite.empty() ? "contest" : suite);
  const fs::path folder = results / record_path::sources(origin.contest_sha256);
  if (!fs::exists(folder / kept_contest_name)) return load_contest(catalogue, origin.contest_file, suite);
  std::vector<ContestFile> files;
  if (fs::exists(folder / list_of_extended)) {
    const YamlNode list = load_yaml(folder / list_of_extended);
    for (const YamlNode* item : list.items())
      files.push_back(
          {item->at("path").scalar(), read_file(folder / extended_name(files.size())), item->at("suite").scalar()});
  }
  files.push_back({origin.contest_file, read_file(folder / kept_contest_name), suite});
  return contest_from(catalogue, files);
}

}  // namespace opjudge
