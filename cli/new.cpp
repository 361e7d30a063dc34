// opjudge new: writes a starter that is right and slow.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/single.hpp"
#include "harness/contest/tree.hpp"
#include "harness/layout.hpp"

namespace opjudge::cli {
namespace {

// The one back end that is asked for, or else a GPU that is usable here, or else the first of them.
std::string backend_for_starter(const Arguments& arguments, const Contest& contest) {
  const Strings backends = chosen_backends(arguments, contest);
  for (const std::string& backend : backends.size() > 1 ? backends : Strings{}) {
    try {
      if (backend != "cpu") return RefereeLink(backend, 0).backend();
    } catch (const Unavailable&) {
      continue;
    }
  }
  return backends.front();
}

std::string starter_text(const Event& event, const fs::path& starter) {
  const Operator& op = *event.op;
  std::string text = fmt::format("// {}: {}\n//\n", op.name, printable(op.summary));
  for (const std::string& line : split(printable(trim(op.statement), true), '\n'))
    text += std::string(trim("// " + line + (line.ends_with('\\') ? "." : ""))) + "\n";
  if (!event.forbidden.empty()) text += "// The contest forbids " + join(event.forbidden) + ".\n";
  return text + "\n" + read_file(starter);
}

// Editors understand clang's flags, whichever compiler judges.
Document compile_command(const fs::path& file, const std::string& backend, const std::string& architecture) {
  Strings arguments{"clang++", "-std=c++20", "-I" + (layout::share() / "include").string()};
  if (backend == "cpu") arguments.insert(arguments.end(), {"-fopenmp", "-march=native"});
  if (backend == "hip")
    arguments.insert(arguments.end(),
                     {"-xhip", "--offload-arch=" +
                                   (architecture.starts_with("gfx") ? architecture : usual_architecture(backend))});
  if (backend == "cuda") {
    arguments.insert(
        arguments.end(),
        {"-xcuda",
         "--cuda-gpu-arch=" + (architecture.starts_with("sm_") ? architecture : usual_architecture(backend)),
         "-Wno-unknown-cuda-version"});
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

Exit new_entry(const Arguments& typed) {
  const Output output(typed);
  const std::string& team = typed.operand;
  if (team.empty() || contains(team, "/") || team.starts_with('.') || printable(team) != team ||
      lowercase(team) == reference_team)
    throw InputError(fmt::format("'{}' cannot name a team: it must be a visible folder's name, and not 'reference'",
                                 shorten(team, 80)));
  Catalogue catalogue;
  const Contest contest = chosen_contest(typed, catalogue, "quick");
  Arguments arguments = typed;
  arguments.operators = {catalogue.at(typed.second_operand).name};
  const Event& event = *chosen_events(arguments, catalogue, contest).at(0);
  const std::string backend = backend_for_starter(arguments, contest);
  const fs::path starter = starter_file(*event.op, backend == "cpu" ? ".cpp" : backend == "cuda" ? ".cu" : ".hip");
  if (!fs::exists(starter))
    throw InputError(fmt::format("{} has no starter for {}; `opjudge list {}` shows its interface", event.op->name,
                                 backend, event.op->name));

  const fs::path folder = fs::path(arguments.tree.empty() ? "submissions" : arguments.tree) / team;
  for (const fs::path& other : visible_children(folder)) {
    if (language_of(other) != nullptr && language_of(other)->native == backend &&
        operator_of(other, catalogue) == event.op)
      throw InputError(other.string() + " exists already, and nothing was overwritten");
  }
  prepare_folder("--tree", folder);
  const fs::path file = folder / starter.filename();
  write_atomically(file, starter_text(event, starter));
  Console console;
  add_compile_command(folder, compile_command(fs::absolute(file), backend, contest.architecture), console);
  output.print(
      fmt::format("Wrote {}, which is right and slow. Judge it on every save with\n  opjudge run {} --watch\n",
                  printable(file.string()), printable(typed_form(file))),
      {{"format", 1}, {"file", printable(file.string())}, {"backend", backend}});
  return Exit::success;
}

}  // namespace

Command new_command() {
  return {.name = "new",
          .summary = "Write a starter that is accepted as it stands",
          .example = "opjudge new my-team reduce_sum --backend cuda",
          .operand = "TEAM",
          .second_operand = "OPERATOR",
          .flags = {"--tree", "--backend", "--contest", "--operators", "--format"},
          .run = new_entry};
}

}  // namespace opjudge::cli
