// A submission that is ready to be judged, and the languages that one may be in.
#include "harness/judge/submission.hpp"

#include "base/time_source.hpp"
#include "harness/languages/cpp/cpp_language.hpp"
#include "harness/languages/python/python_language.hpp"
#include "harness/languages/python/solution.hpp"

namespace opjudge {
namespace {

std::vector<const Language*> all_languages() { return {&cpp_language(), &python_language(), &solution_language()}; }

}  // namespace

const Language* language_of(const fs::path& file) {
  if (is_other_json(file)) return nullptr;
  for (const Language* language : all_languages()) {
    if (contains(language->extensions(), extension_of(file))) return language;
  }
  return nullptr;
}

Strings submission_extensions() {
  Strings extensions;
  for (const Language* language : all_languages())
    std::ranges::copy(language->extensions(), std::back_inserter(extensions));
  return extensions;
}

std::vector<const Backend*> backends_of(const fs::path& file) {
  std::vector<const Backend*> backends;
  for (const Fit fit : {Fit::native, Fit::mapped, Fit::portable}) {
    for (const Backend& backend : all_backends()) {
      if (language_of(file)->fit(file, backend) == fit) backends.push_back(&backend);
    }
  }
  // Only a portable file is for both, and whoever has a GPU means it for that.
  std::ranges::stable_partition(backends, [](const Backend* backend) { return !backend->is_host; });
  return backends;
}

Sources gather_sources(const std::vector<fs::path>& files, Bytes limit) {
  const auto shown = [](const fs::path& path) { return printable(path.string()); };
  const bool one_folder = files.front().parent_path() == files.back().parent_path();
  Strings names;
  for (const fs::path& file : files)
    names.push_back(shown(one_folder ? file.filename() : file.parent_path().filename() / file.filename()));
  try {
    if (files.size() > 1)
      throw InputError(join(names, " and ") + " have an equal claim to the operator on this back end; keep one.");
    return language_of(files.front())->collect(files.front(), limit);
  } catch (const InputError& refusal) {
    return {.name = shown(files.front().filename()),
            .path = fs::absolute(files.front()),
            .refusal = printable(refusal.what())};
  }
}

Submission Submission::of(const std::string& team, const Operator& op, Sources sources) {
  SubmissionRecord record{team, op.name, system_time().timestamp(), {}, sources.facts(), sources.refusal};
  return {std::move(record), std::move(sources)};
}

}  // namespace opjudge
