// opjudge new: writes a starter that is right and slow.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "harness/contest/starter.hpp"
#include "harness/intake/tree.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge::cli {
namespace {

// The one back end that is asked for, or else a GPU that is usable here, or else the first of them.
const Backend& backend_for_starter(const std::vector<const Backend*>& backends) {
  for (const Backend* backend : backends) {
    try {
      if (!backend->is_host && backends.size() > 1) return RefereeLink(*backend, 0).backend();
    } catch (const Unavailable&) {
      continue;
    }
  }
  return *backends.front();
}

// The first that the contest takes. A problem may have no starter in that for this back end.
std::string usual_language(const Operator& op, const Strings& taken, const Backend& backend) {
  for (const std::string& language : op.problem ? taken : Strings{}) {
    if (fs::exists(starter_for(op, language, backend))) return language;
  }
  const auto usual = std::ranges::find_first_of(taken, op.languages);
  return usual != taken.end() ? *usual : op.languages.front();
}

// Editors understand clang's flags, whichever compiler judges.
Document compile_command(const fs::path& file, const Backend& backend, const std::string& wish) {
  Strings arguments{"clang++", "-std=c++20", "-I" + (layout::share() / "include").string()};
  const std::string architecture = backend.takes_architecture(wish) ? wish : backend.usual_architecture;
  if (backend.compiler == Compiler::gcc) arguments.insert(arguments.end(), {"-fopenmp", "-march=native"});
  if (backend.compiler == Compiler::hipcc)
    arguments.insert(arguments.end(), {"-xhip", "--offload-arch=" + architecture});
  if (backend.compiler == Compiler::nvcc) {
    arguments.insert(arguments.end(), {"-xcuda", "--cuda-gpu-arch=" + architecture, "-Wno-unknown-cuda-version"});
    if (const fs::path nvcc = find_program("nvcc"); !nvcc.empty()) {
      const fs::path toolkit = fs::canonical(nvcc).parent_path().parent_path();
      arguments.insert(arguments.end(), {"--cuda-path=" + toolkit.string(), "-isystem", toolkit / "include/cccl"});
    }
  }
  arguments.insert(arguments.end(), {"-c", file});
  return {{"directory", file.parent_path().string()}, {"file", file.string()}, {"arguments", arguments}};
}

void add_compile_command(const fs::path& folder, const Document& command, Console& console) {
  const fs::path file = folder / "compile_commands.json";
  Document commands = fs::exists(file) ? Document::parse(read_file(file), nullptr, false) : Document::array();
  if (!commands.is_array()) return console.warn(file.string() + " is not a JSON list, and is left as it is");
  if (std::ranges::count(commands, command) == 0) commands.push_back(command);
  write_atomically(file, to_json_text(commands));
}

class NewCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("TEAM", team_);
    flags.operand("OPERATOR", operator_);
    flags.text({"--tree", "DIR", "The submissions tree; by default submissions"}, tree_);
    flags.choice({"--language", "NAME", "cpp or python; by default the first that the contest takes"}, language_,
                 language_names);
    device_.declare_backend(flags);
    contest_.declare(flags);
    output_.declare(flags);
  }

  Exit run(const Flags& flags) override {
    const std::string& team = team_;
    if (team.empty() || contains(team, "/") || team.starts_with('.') || printable(team) != team ||
        lowercase(team) == reference_team)
      throw InputError(fmt::format(
          "'{}' cannot name a team: it must be a visible folder's name, and not 'reference'", shorten(team, 80)));
    Catalogue catalogue;
    const Contest contest = contest_.load(catalogue, "quick");
    const SelectionOptions selection{.operators = {catalogue.at(operator_).name}};
    const OperatorRules& rules = *selection.chosen(catalogue, contest).at(0);
    const Backend& backend = backend_for_starter(device_.chosen(contest));
    const Strings& taken = contest.languages_of(rules);
    const std::string language = language_.empty() ? usual_language(*rules.op, taken, backend) : language_;
    if (!contains(taken, language))
      throw InputError(fmt::format("--language: the contest '{}' takes only {}", contest.name, join(taken)));
    const std::string rule_flags = typed_flags(flags, {"--contest", "--operators", "--rules", "--python"});
    const bool python = language == "python";
    const fs::path starter = starter_for(*rules.op, language, backend);
    if (!fs::exists(starter)) {
      const bool has_python = contains(taken, "python") && fs::exists(starter_for(*rules.op, "python", backend));
      throw InputError(fmt::format("{} has no {} starter for {}; `opjudge list {}{}` shows its interface{}",
                                   rules.op->name, language, backend.name, rules.op->name, rule_flags,
                                   has_python ? ", and --language python writes one in Python" : ""));
    }

    const fs::path folder = fs::path(tree_) / team;
    for (const fs::path& other : visible_children(folder)) {
      if (language_of(other) == nullptr || operator_of(other, catalogue) != rules.op) continue;
      // Any C++ file for the back end would hide a Python one there.
      const Fit fit = language_of(other)->fit(other, backend);
      if (python ? fit != Fit::none || language_of(other) == language_of(starter) : fit == Fit::native)
        throw InputError(other.string() + " exists already, and nothing was overwritten");
    }
    prepare_folder("--tree", folder);
    const fs::path file = folder / (rules.op->name + starter.extension().string());
    write_atomically(file, starter_text(rules, starter));
    Console console;
    if (!python)
      add_compile_command(folder, compile_command(fs::absolute(file), backend, contest.architecture), console);
    output_.print(
        fmt::format(
            "Wrote {}, which is {}. Judge it on every save with\n  opjudge run {}{} --watch\n",
            printable(file.string()),
            rules.op->problem ? "the problem's own starter, for you to fill in" : "right and slow",
            printable(typed_form(file)),
            printable(rule_flags + (python && !device_.backends.empty() ? " --backend " + backend.name : ""))),
        {{"format", 1}, {"file", printable(file.string())}, {"backend", backend.name}});
    return Exit::success;
  }

 private:
  std::string team_, operator_, language_;
  std::string tree_ = "submissions";
  ContestOptions contest_;
  DeviceOptions device_;
  Output output_;
};

}  // namespace

CommandEntry new_command() {
  return {"new", "Write an operator's starter, to begin a submission from",
          "opjudge new my-team reduce_sum --backend cuda", std::make_shared<NewCommand>()};
}

}  // namespace opjudge::cli
