// Turns uploaded files into a submission's sources.
#include "service/uploads/upload.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "harness/intake/tree.hpp"
#include "harness/languages/python/solution.hpp"
#include "harness/sandbox/process/work_folder.hpp"
#include "service/uploads/archive.hpp"

namespace opjudge::service {
namespace {

[[noreturn]] void refuse_file(const std::string& path, const std::string& cause) {
  throw Refusal(HttpStatus::bad_request, fmt::format("The file '{}' {}.", shorten(printable(path), 120), cause));
}

fs::path checked_path(const std::string& given) {
  constexpr std::size_t longest = 200;
  const std::string text = replace_all(given, "\\", "/");
  if (text.size() > longest) refuse_file(text, "has a name of more than 200 bytes");
  if (printable(text) != text) refuse_file(text, "has a control character in its name");
  if (text.starts_with('/') || contains(split(text, '/'), ".."))
    refuse_file(text, "has a name that leads out of the submission's folder");
  fs::path path = fs::path(text).lexically_normal();
  if (!path.has_filename() || path == ".") refuse_file(text, "has no name");
  return path;
}

bool is_hidden(const fs::path& path) {
  return std::ranges::any_of(
      path, [](const fs::path& part) { return part.string().starts_with('.') || part == "__MACOSX"; });
}

// Returns their relative paths, in the order in which they were sent.
std::vector<fs::path> write_files(const std::vector<UploadedFile>& files, const fs::path& folder, Bytes limit) {
  if (files.size() > most_uploaded_files)
    throw Refusal(HttpStatus::too_large, "A submission may have at most 500 files.");
  std::vector<fs::path> paths;
  std::set<fs::path> folders;
  std::size_t size = 0;
  for (const UploadedFile& file : files) {
    const fs::path path = checked_path(file.path);
    if ((size += file.bytes.size()) > count_of(limit))
      throw Refusal(HttpStatus::too_large,
                    "A submission's files may have at most " + format_bytes(limit) + " in all.");
    if (is_hidden(path)) continue;
    bool clashes = fs::exists(folder / path);
    for (fs::path parent = path.parent_path(); !parent.empty(); parent = parent.parent_path()) {
      clashes |= fs::is_regular_file(folder / parent);
      folders.insert(parent);
    }
    if (clashes) refuse_file(path, "has a name that another file or folder has too");
    if (folders.size() > most_uploaded_files)
      throw Refusal(HttpStatus::too_large, "A submission may have at most 500 folders.");
    fs::create_directories((folder / path).parent_path());
    if (!(std::ofstream(folder / path, std::ios::binary) << file.bytes << std::flush))
      throw_errno("cannot write " + (folder / path).string());
    paths.push_back(path);
  }
  return paths;
}

void keep_nearest_to_the_top(std::vector<fs::path>& paths) {
  const auto depth = [](const fs::path& path) { return std::ranges::count(path.native(), '/'); };
  const auto least = depth(std::ranges::min(paths, {}, depth));
  std::erase_if(paths, [&](const fs::path& path) { return depth(path) > least; });
}

Strings operator_names(const Contest& contest) {
  Strings names;
  for (const OperatorRules& rules : contest.operators) names.push_back(rules.op->name);
  return names;
}

// The sources' paths start at `folder`, here and below.
[[noreturn]] void refuse_for_no_operator(const fs::path& folder, const fs::path& source, const Contest& contest) {
  if (const std::string definition = definition_named_in(folder / source); !definition.empty())
    refuse_file(source, fmt::format("has the 'definition' '{}', which is no operator here",
                                    shorten(printable(definition), 80)));
  refuse_file(source, fmt::format("is named for no operator; rename it, as in {}{}, or give the operator",
                                  nearest(source.stem().string(), operator_names(contest)), extension_of(source)));
}

const OperatorRules& rules_of_upload(const std::string& named, const fs::path& folder,
                                     std::vector<fs::path> sources, const Catalogue& catalogue,
                                     const Contest& contest) {
  const auto operator_for = [&](const fs::path& path) {
    return operator_by_name_or_content(folder / path, catalogue);
  };
  const fs::path first = sources.front();
  const Operator* op = named.empty() ? nullptr : catalogue.find(named);
  if (named.empty()) {
    std::erase_if(sources, [&](const fs::path& path) { return operator_for(path) == nullptr; });
    if (sources.empty()) refuse_for_no_operator(folder, first, contest);
    keep_nearest_to_the_top(sources);
    op = operator_for(sources.front());
    for (const fs::path& other : sources) {
      if (operator_for(other) != op)
        refuse_file(other,
                    fmt::format("is for another operator than '{}'; send one at a time, or give the operator",
                                sources.front().string()));
    }
  }
  const OperatorRules* rules = op != nullptr ? contest.find(op->name) : nullptr;
  if (rules == nullptr)
    throw Refusal(HttpStatus::bad_request, fmt::format("The contest has no operator '{}'; it has {}.",
                                                       op != nullptr ? op->name : shorten(named, 80),
                                                       shorten(join(operator_names(contest)), 1000)));
  return *rules;
}

// Those that are named for the operator, or else `submission` as GPU MODE has it, or else the first.
std::vector<fs::path> main_files(const fs::path& folder, std::vector<fs::path> sources, const Operator& op,
                                 const Catalogue& catalogue) {
  std::vector<fs::path> named = sources;
  std::erase_if(named,
                [&](const fs::path& path) { return operator_by_name_or_content(folder / path, catalogue) != &op; });
  if (named.empty()) {
    std::ranges::copy_if(sources, std::back_inserter(named),
                         [](const fs::path& path) { return lowercase(path.stem().string()) == "submission"; });
  }
  keep_nearest_to_the_top(named.empty() ? sources : named);
  return named.empty() ? std::vector{sources.front()} : named;
}

}  // namespace

void unpack_if_archive(Upload& upload, Bytes limit) {
  if (upload.files.empty())
    throw Refusal(HttpStatus::bad_request,
                  "No file was sent; the form's field 'file' must hold one, with its name.");
  if (upload.files.size() == 1 && is_archive(upload.files[0])) upload.files = unpack(upload.files[0], limit);
}

UploadedEntry read_upload(const Upload& upload, const Catalogue& catalogue, const Contest& contest,
                          const Strings& backends) {
  const Bytes limit = contest.limits.source_size;
  const WorkFolder folder;
  std::vector<fs::path> sources = write_files(upload.files, folder.path(), limit);
  std::erase_if(sources, [](const fs::path& path) { return language_of(path) == nullptr; });
  if (sources.empty())
    throw Refusal(HttpStatus::bad_request, "No file's name ends in one of " + join(submission_extensions()) + ".");

  UploadedEntry entry{&rules_of_upload(upload.operator_name, folder.path(), sources, catalogue, contest)};
  const TeamFiles files{.op = entry.rules->op,
                        .files = main_files(folder.path(), sources, *entry.rules->op, catalogue)};
  std::vector<fs::path> chosen;
  for (const Backend& backend : all_backends()) {  // the host is first, so that a GPU's file wins
    if (contains(backends, backend.name) && !files.candidates(backend).empty() &&
        (chosen.empty() || files.candidates(all_backends().front()) == chosen))
      chosen = files.candidates(backend);
  }
  if (chosen.empty())
    refuse_file(files.files.front(),
                fmt::format("is for {}, and this contest is judged on {}",
                            either_of(backends_of(files.files.front())), join(backends, " or ")));
  for (const Backend* backend : backends_of(chosen.front())) {
    if (contains(backends, backend->name)) entry.backends.push_back(backend->name);
  }
  for (fs::path& path : chosen) path = folder.path() / path;
  entry.sources = gather_sources(chosen, limit);
  if (!entry.sources.refusal.empty()) throw Refusal(HttpStatus::bad_request, entry.sources.refusal);
  return entry;
}

}  // namespace opjudge::service
