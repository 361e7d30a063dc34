// Finds the other source files of a team's folder that define what a submission only declares.
#include "harness/languages/sources/further_sources.hpp"

#include <functional>
#include <utility>

#include "base/errors.hpp"

namespace opjudge {
namespace {

// The search also reads the team's other operators' files, so it may read more than one submission may hold.
constexpr std::uint64_t search_allowance = 8;

std::string without_extension(fs::path file) { return lowercase(file.replace_extension().string()); }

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
  return all;
}

FurtherSources::FurtherSources(const fs::path& main_file, TeamFolder& folder, Bytes limit)
    : main_file_(fs::absolute(main_file)),
      limit_(limit),
      paths_(folder.files_with({extension_of(main_file), ".cpp", ".cc", ".cxx", ".c"})) {
  // A name will stand in an #include line.
  std::erase_if(paths_, [&](const fs::path& path) {
    return printable(path.native()) != path.native() || path.native().find_first_of("\"\\") != std::string::npos ||
           path == main_file.filename().string();
  });
}

void FurtherSources::read_new_files_of(const Sources& sources) {
  const auto read_once = [&](const std::string& path, const std::string& text) {
    if (!files_read_.insert(path).second) return;
    own_.read(text);
    own_.count_uses(text);
  };
  read_once("", sources.text);
  for (const auto& [path, text] : sources.headers) read_once(path, text);
}

void FurtherSources::read_candidates() {
  if (std::exchange(has_read_, true)) return;
  TeamFolder folder(main_file_.parent_path(), Bytes{search_allowance * count_of(limit_)});
  for (const fs::path& path : paths_) {
    const std::optional<fs::path> file = folder.find(path);
    if (!file) continue;
    try {
      const std::string text = decode(folder.read(*file, ""));
      Declarations declarations;
      declarations.read(text);
      candidates_.push_back({.path = path,
                             .stem = without_extension(path),
                             .includes = folder.included_by(text, path.parent_path()),
                             .in_main_language = extension_of(path) == extension_of(main_file_),
                             .is_named_after_main_file = is_named_after(path, main_file_)});
      for (const std::string& name : declarations.exported) exporters_[name].push_back(&candidates_.back());
    } catch (const InputError&) {
      continue;  // a file that cannot be used must not sink a submission that may not need it
    }
  }
}

void FurtherSources::relate_candidates_to(const Sources& sources) {
  std::set<std::string> header_stems;
  for (const auto& [path, text] : sources.headers) {
    if (!contains(sources.further, path)) header_stems.insert(without_extension(path));
  }
  for (Candidate& candidate : candidates_) {
    candidate.is_named_after_a_header = header_stems.contains(candidate.stem);
    candidate.is_related =
        candidate.is_named_after_a_header || std::ranges::any_of(candidate.includes, [&](const fs::path& file) {
          return sources.headers.contains(file);
        });
  }
}

// The likeliest first. Related files hide the others.
std::vector<const FurtherSources::Candidate*> FurtherSources::providers_of(const std::string& name) const {
  const auto exporters = exporters_.find(name);
  if (exporters == exporters_.end()) return {};
  std::vector<const Candidate*> providers = exporters->second;
  if (std::ranges::any_of(providers, &Candidate::is_related))
    std::erase_if(providers, std::not_fn(&Candidate::is_related));

  // Of total.cpp and total.cu, the one in the main file's language is meant.
  std::set<std::string_view> stems_in_main_language;
  for (const Candidate* provider : providers) {
    if (provider->in_main_language) stems_in_main_language.insert(provider->stem);
  }
  std::erase_if(providers, [&](const Candidate* provider) {
    return !provider->in_main_language && stems_in_main_language.contains(provider->stem);
  });
  std::ranges::stable_sort(providers, std::greater(), [](const Candidate* provider) {
    return std::tuple(provider->is_named_after_a_header, provider->is_named_after_main_file,
                      provider->in_main_language);
  });
  return providers;
}

Strings FurtherSources::needed_by(const Sources& sources) {
  if (paths_.empty()) return {};
  read_new_files_of(sources);
  // What seems defined already may be another overload, or another class's method. Then a header's own source file
  // is taken, but not the team's other operators, which may well define the same names.
  std::vector<Symbol> wanted;
  std::ranges::copy_if(own_.declared, std::back_inserter(wanted), [&](const Symbol& symbol) {
    return own_.is_used(symbol.name) && !(own_.defined.contains(symbol) && sources.headers.empty());
  });
  if (wanted.empty()) return {};
  read_candidates();
  relate_candidates_to(sources);

  // A source file that is included is compiled where it is included.
  std::set<std::string> included;
  for (const auto& [path, text] : sources.headers) included.insert(lowercase(path));
  Strings needed;
  std::set<const Candidate*> considered;
  const auto take = [&](const Candidate& candidate) {
    if (considered.insert(&candidate).second && !included.contains(lowercase(candidate.path.native())))
      needed.push_back(candidate.path);
  };
  bool some_not_found = false;
  for (const Symbol& symbol : wanted) {
    const bool seems_defined = own_.defined.contains(symbol);
    const std::vector<const Candidate*> providers = providers_of(symbol.name);
    for (const Candidate* provider : providers) {
      if (!seems_defined || provider->is_named_after_a_header) take(*provider);
    }
    some_not_found |= providers.empty() && !seems_defined;
  }
  // A macro may hide the definition.
  for (const Candidate& candidate : candidates_) {
    if (some_not_found && candidate.is_named_after_a_header) take(candidate);
  }
  return needed;
}

}  // namespace opjudge
