// Refuses a contest whose files lie where its entries could read them.
#include "harness/results/private_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "harness/languages/cpp/toolchain.hpp"
#include "harness/languages/python/interpreter.hpp"
#include "harness/sandbox/policy.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

struct ReadableFolders {
  std::vector<fs::path> paths;
  std::string cause;
};

std::vector<fs::path> folders_of_compiler(const Backend& backend) {
  try {
    // Asking hipcc takes a third of a second, and the system's own compilers read the same folders as the host's.
    if (!backend.is_host && fs::canonical(find_compiler(backend.compiler)).parent_path() == "/usr/bin") return {};
    return find_toolchain({&backend, backend.usual_architecture}).folders;
  } catch (const Unavailable&) {
    return {};  // whoever needs the compiler reports that
  }
}

std::vector<ReadableFolders> readable_by_entries(const Contest& contest, PythonEntries python) {
  std::vector<ReadableFolders> readable{{paths_in("LD_LIBRARY_PATH"), "it is on LD_LIBRARY_PATH"},
                                        {library_paths(), "it holds the system's libraries"},
                                        {{layout::share()}, "it holds opjudge's headers"}};
  for (const Backend& backend : all_backends())
    readable.push_back({folders_of_compiler(backend), "the compiler for " + backend.name + " needs it"});
  for (const OperatorRules& rules : contest.operators) {
    const Strings& named = rules.for_entries.readable;
    readable.push_back({{named.begin(), named.end()}, "it is named as `readable`"});
    if (contains(rules.op->languages, "cpp"))
      readable.push_back({{rules.op->folder}, "it holds the headers of the operator " + rules.op->name});
  }
  if (python == PythonEntries::possible && contains(contest.languages, "python")) {
    const Strings& folders = find_interpreter(contest.python).folders;
    readable.push_back({{folders.begin(), folders.end()}, "it is part of the Python environment"});
  }
  return readable;
}

// A link counts as what it leads to, as it does for the sandbox.
bool lies_in(const fs::path& path, const fs::path& folder) {
  std::error_code absent;
  const fs::path outer = fs::canonical(folder, absent);
  if (absent) return false;
  const fs::path inner = fs::weakly_canonical(fs::absolute(path), absent);
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

}  // namespace

void require_private(const Contest& contest, std::vector<fs::path> paths, PythonEntries python) {
  if (!contest.limits.confined) return;
  for (const ContestFile& file : contest.files) {
    if (!file.path.empty() && !lies_in(file.path, layout::share())) paths.push_back(file.path);
  }
  for (const auto& [folders, cause] : readable_by_entries(contest, python)) {
    for (const fs::path& folder : folders) {
      const auto exposed = std::ranges::find_if(paths, [&](const fs::path& path) { return lies_in(path, folder); });
      if (exposed != paths.end())
        throw InputError(fmt::format("{} is inside {}, which submissions may read since {}; keep it elsewhere",
                                     exposed->string(), folder.string(), cause));
    }
  }
}

}  // namespace opjudge
