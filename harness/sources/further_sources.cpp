// Finds the other source files of a team's folder that define what a submission only declares.
#include "harness/sources/further_sources.hpp"

#include <functional>

#include "base/errors.hpp"

namespace opjudge {
namespace {

// The search also reads the team's other operators' files, so it may read more than one submission may hold.
constexpr std::uint64_t search_allowance = 8;

std::string lowercase_extension(const fs::path& file) { return lowercase(file.extension().string()); }
std::string without_extension(fs::path file) { return lowercase(file.replace_extension().string()); }

// total.cpp beside total.hpp.
bool is_named_after_a_header(const fs::path& file, const Sources& sources) {
  return std::ranges::any_of(sources.headers, [&](const auto& header) {
    return without_extension(header.first) == without_extension(file) && !contains(sources.further, header.first);
  });
}

// scan_kernels.cpp or scan/kernels.cpp for prefix_scan.cpp.
bool is_named_after(const fs::path& file, const fs::path& main_file) {
  return std::ranges::any_of(split(without_extension(main_file.filename()), '_'),
                             [&](const std::string& word) { return contains(without_extension(file), word); });
}

}  // namespace

Declarations declarations_in(const Sources& sources) {
  Declarations all;
  all.read(sources.text);
  for (const auto& [path, text] : sources.headers) all.read(text);
  all.count_uses(sources.text);
  for (const auto& [path, text] : sources.headers) all.count_uses(text);
  return all;
}

FurtherSources::FurtherSources(const fs::path& main_file, TeamFolder& folder, Bytes limit)
    : main_file_(fs::absolute(main_file)),
      limit_(limit),
      paths_(folder.files_with({lowercase_extension(main_file), ".cpp", ".cc", ".cxx", ".c"})) {
  // A name will stand in an #include line.
  std::erase_if(paths_, [&](const fs::path& path) {
    return printable(path.native()) != path.native() || path.native().find_first_of("\"\\") != std::string::npos ||
           path == decode(main_file.filename().string());
  });
}

const std::vector<FurtherSources::Candidate>& FurtherSources::candidates() {
  if (candidates_) return *candidates_;
  std::vector<Candidate>& found = candidates_.emplace();
  TeamFolder folder(main_file_.parent_path(), Bytes{search_allowance * count_of(limit_)});
  for (const fs::path& path : paths_) {
    const std::optional<fs::path> file = folder.find(path);
    if (!file) continue;
    try {
      const std::string text = decode(folder.read(*file, ""));
      Declarations declarations;
      declarations.read(text);
      found.push_back({path, std::move(declarations.exported), folder.included_by(text, path.parent_path())});
    } catch (const InputError&) {
      continue;  // a file that cannot be used must not sink a submission that may not need it
    }
  }
  return found;
}

// A file is related if it includes one of the submission's headers or is named after one. Those hide the others.
std::vector<const FurtherSources::Candidate*> FurtherSources::providers_of(const std::string& name,
                                                                           const Sources& sources) {
  std::vector<const Candidate*> providers;
  for (const Candidate& candidate : candidates()) {
    if (candidate.exported.contains(name)) providers.push_back(&candidate);
  }
  const auto is_related = [&](const Candidate* candidate) {
    return is_named_after_a_header(candidate->path, sources) ||
           std::ranges::any_of(candidate->includes,
                               [&](const fs::path& file) { return sources.headers.contains(file); });
  };
  if (std::ranges::any_of(providers, is_related)) std::erase_if(providers, std::not_fn(is_related));

  // Of total.cpp and total.cu, the one in the main file's language is meant.
  const auto in_main_language = [&](const Candidate* candidate) {
    return lowercase_extension(candidate->path) == lowercase_extension(main_file_);
  };
  const std::vector<const Candidate*> all = providers;
  std::erase_if(providers, [&](const Candidate* candidate) {
    return !in_main_language(candidate) && std::ranges::any_of(all, [&](const Candidate* twin) {
      return in_main_language(twin) && without_extension(twin->path) == without_extension(candidate->path);
    });
  });
  std::ranges::stable_sort(providers, std::greater(), [&](const Candidate* candidate) {
    return std::tuple(is_named_after_a_header(candidate->path, sources),
                      is_named_after(candidate->path, main_file_), in_main_language(candidate));
  });
  return providers;
}

Strings FurtherSources::needed_by(const Sources& sources) {
  if (paths_.empty()) return {};
  const Declarations own = declarations_in(sources);
  Strings needed;
  const auto take = [&](const std::string& path) {
    // A source file that is included is compiled where it is included.
    const bool is_there = std::ranges::any_of(
        sources.headers, [&](const auto& file) { return lowercase(file.first) == lowercase(path); });
    if (!is_there && !contains(needed, path)) needed.push_back(path);
  };
  bool some_not_found = false;
  for (const Symbol& symbol : own.declared) {
    // What seems defined already may be another overload, or another class's method. Then a header's own source
    // file is taken, but not the team's other operators, which may well define the same names.
    const bool seems_defined = own.defined.contains(symbol);
    if (!own.is_used(symbol.name) || (seems_defined && sources.headers.empty())) continue;
    const std::vector<const Candidate*> providers = providers_of(symbol.name, sources);
    for (const Candidate* provider : providers) {
      if (!seems_defined || is_named_after_a_header(provider->path, sources)) take(provider->path);
    }
    some_not_found |= providers.empty() && !seems_defined;
  }
  if (!some_not_found) return needed;
  // A macro may hide the definition.
  for (const Candidate& candidate : candidates()) {
    if (is_named_after_a_header(candidate.path, sources)) take(candidate.path);
  }
  return needed;
}

}  // namespace opjudge
