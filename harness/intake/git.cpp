// What opjudge asks of git.
#include "harness/intake/git.hpp"

#include <fcntl.h>

#include "base/errors.hpp"
#include "harness/sandbox/process/capture.hpp"

namespace opjudge {
namespace {

std::optional<std::string> try_git(const fs::path& folder, Strings arguments, bool quietly,
                                   const Strings& variables = {}) {
  const fs::path git = find_program("git");
  if (git.empty()) return std::nullopt;
  arguments.insert(arguments.begin(), {git, "--literal-pathspecs"});
  Strings environment = whole_environment();
  environment.insert(environment.begin(), variables.begin(), variables.end());
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  const Captured run = run_captured({arguments, environment, folder, {quietly ? nowhere.get() : STDERR_FILENO}},
                                    Seconds{600}, std::size_t{1} << 30U);
  if (!run.succeeded()) return std::nullopt;
  return run.output.ends_with('\n') ? run.output.substr(0, run.output.size() - 1) : run.output;
}

std::string git(const fs::path& folder, const Strings& arguments, const std::string& otherwise,
                const Strings& variables = {}) {
  const std::optional<std::string> output = try_git(folder, arguments, false, variables);
  if (!output) throw InputError(otherwise);
  return *output;
}

}  // namespace

std::string commit_at(const fs::path& folder) {
  return try_git(folder, {"rev-parse", "--verify", "HEAD"}, true).value_or("");
}

GitBase::GitBase(const std::string& ref)
    : root_(git(".", {"rev-parse", "--show-toplevel"},
                "check needs git, and a repository around the current folder")),
      commit_(git(root_, {"rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}"},
                  "--base: '" + ref + "' is no commit here; fetch it first")) {}

Strings GitBase::changes(const fs::path& tree) const {
  const std::string fork = git(root_, {"merge-base", commit_, "HEAD"},
                               "--base: it shares no history with HEAD; a shallow clone needs more of it fetched");
  Strings paths = split(
      git(root_,
          {"diff", "--name-only", "-z", "--no-renames", "--no-ext-diff", "--ignore-submodules=none", fork, "--"},
          "git could not list the changes") +
          git(root_, {"ls-files", "--others", "--exclude-standard", "-z", "--", tree},
              "git could not list the new files"),
      '\0');
  std::erase(paths, "");
  return paths;
}

fs::path GitBase::extract(const fs::path& folder) const {
  const Strings index{"GIT_INDEX_FILE=" + (folder / "index").string()};
  git(root_, {"read-tree", commit_}, "git could not read the base", index);
  git(root_, {"checkout-index", "--all", "--prefix=" + (folder / "base/").string()},
      "git could not write out the base", index);
  return folder / "base";
}

}  // namespace opjudge
