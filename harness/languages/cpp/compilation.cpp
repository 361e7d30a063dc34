// Runs the compiler on a unit. Further sources are compiled first, into a static library, so that the linker takes
// only those that are needed and two that define the same name do not collide.
#include "harness/languages/cpp/compilation.hpp"

#include <fmt/format.h>

#include <csignal>
#include <mutex>
#include <shared_mutex>
#include <span>

#include "base/errors.hpp"
#include "base/sha256.hpp"
#include "harness/languages/resources.hpp"
#include "harness/languages/sources/further_sources.hpp"
#include "harness/sandbox/launcher.hpp"
#include "harness/sandbox/process/capture.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

// One run of the compiler, on the file `stem` + `extension`.
struct Step {
  std::string stem;
  std::string extension;
  std::string text;
  Strings arguments;
};

void append(Strings& list, const Strings& more) { list.insert(list.end(), more.begin(), more.end()); }

Strings flags_of(const Unit& unit) {
  Strings flags = unit.toolchain.flags;
  if (!unit.sources.further.empty() && declarations_in(unit.sources).shares_device_code()) {
    for (const std::string& flag : unit.toolchain.whole_program_flags) std::erase(flags, flag);
    append(flags, unit.toolchain.device_linking_flags);
  }
  return flags;
}

// C takes neither the standard of C++ nor the headers that map one vendor's runtime to another's.
Strings flags_for_c(Strings flags) {
  std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-std="); });
  for (auto forced = flags.begin(); (forced = std::ranges::find(flags, "-include")) != flags.end();)
    flags.erase(forced, forced + 2);
  append(flags, {"-x", "c"});
  return flags;
}

Step further_step(const Unit& unit, std::size_t number, Strings flags) {
  const std::string& path = unit.sources.further[number];
  const std::string own = extension_of(path);
  append(flags, unit.flags);
  const bool for_host = contains(Strings{".cpp", ".cc", ".cxx"}, own);
  Step step{.stem = fmt::format("further{}", number),
            .extension = own == ".c" ? own
                         : for_host  ? ".cpp"
                                     : unit.toolchain.extension,
            .text = fmt::format("{}#include \"team/{}\"\n", unit.macros, path),
            .arguments = {unit.toolchain.compiler}};
  std::erase_if(flags, [](const std::string& flag) {
    return flag == "-shared" || flag == "--no-device-link" || flag.starts_with("-Wl,") ||
           flag.starts_with("-Xlinker");
  });
  append(step.arguments, own == ".c" ? flags_for_c(flags) : flags);
  append(step.arguments,
         {"-MD", "-MF", step.stem + ".d", "-c", "-o", step.stem + ".o", step.stem + step.extension});
  return step;
}

// The last compiles the main file and links.
std::vector<Step> steps_of(const Unit& unit) {
  const Strings flags = flags_of(unit);
  std::vector<Step> steps;
  steps.reserve(unit.sources.further.size() + 1);
  for (std::size_t i = 0; i < unit.sources.further.size(); ++i) steps.push_back(further_step(unit, i, flags));
  Step& last = steps.emplace_back(Step{"unit", unit.toolchain.extension, unit.text, {unit.toolchain.compiler}});
  append(last.arguments, flags);
  append(last.arguments, {"-MD", "-MF", "unit.d", "-o", "unit.so", last.stem + last.extension});
  append(last.arguments, unit.flags);  // after the source, since there may be libraries among them
  if (!unit.sources.further.empty()) append(last.arguments, {"-L.", "-lfurther"});
  append(last.arguments, unit.toolchain.libraries);
  return steps;
}

// In a double-byte encoding a character may end in the byte of a backslash. At the end of a comment, the compiler
// would join the next line to it.
std::string with_comments_closed(const std::string& text) {
  if (is_utf8(text)) return text;
  std::string closed;
  for (std::string line : split(text, '\n')) {
    const std::size_t last = line.find_last_not_of(" \t\r");
    const bool ends_in_backslash = last != line.npos && last > 0 && line[last] == '\\';
    if (ends_in_backslash && static_cast<unsigned char>(line[last - 1]) >= 0x80 && contains(line, "//"))
      line[last] = ' ';
    closed += line + "\n";
  }
  return closed;
}

void stage(const Unit& unit, const std::vector<Step>& steps, const fs::path& folder) {
  for (const Step& step : steps) write_atomically(folder / (step.stem + step.extension), step.text);
  for (const auto& [path, content] : unit.sources.headers)
    write_atomically(folder / "team" / path, with_comments_closed(content));
  write_atomically(folder / staged_main, with_comments_closed(unit.sources.text));
  for (const auto& [name, target] : unit.links) fs::create_directory_symlink(target, folder / name);
  fs::create_directory(folder / "tmp");
}

// The prerequisites of a rule for make.
Strings read_dependencies(const std::string& rule) {
  Strings files(1);
  for (std::size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    const std::string_view pair = std::string_view(rule).substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++i];
    } else if (pair == "\\\n" || rule[i] == ' ' || rule[i] == '\n') {
      files.emplace_back();
    } else {
      files.back() += rule[i];
    }
  }
  std::erase(files, "");
  return files;
}

Policy policy_for(const Unit& unit, const Limits& limits, const fs::path& folder) {
  Policy policy{
      limits.confined, unit.toolchain.folders, {folder, "/dev/null"}, limits.scratch, limits.compile_memory};
  policy.hidden = limits.hidden_folder;
  policy.readable.emplace_back("/proc/self");
  policy.readable.insert(policy.readable.end(), limits.readable.begin(), limits.readable.end());
  for (const auto& [name, target] : unit.links) policy.readable.push_back(target);
  return policy;
}

// The report on the kernels comes before the linker's errors, and must not crowd them out.
constexpr std::size_t room_for_resources = std::size_t{4} << 20U;

bool was_killed(const Captured& run) {
  return run.ending && !run.succeeded() && (run.ending->code == 128 + SIGKILL || contains(run.output, "Killed"));
}

// When compilers together exhaust the machine's memory, the system may kill any of them. That one tries again
// alone.
Captured run_compiler(const Command& command, const Limits& limits, Seconds& time_left) {
  static std::shared_mutex company;
  const auto attempt = [&](auto /*lock*/) {
    Captured run = run_giving_way(command, time_left, count_of(limits.output) + room_for_resources);
    if (!was_killed(run)) time_left -= run.time;
    return run;
  };
  const Captured run = attempt(std::shared_lock(company));
  return was_killed(run) ? attempt(std::unique_lock(company)) : run;
}

// Throws where the fault is the machine's.
Built failure(const Captured& run, const Limits& limits, const fs::path& folder) {
  if (!run.ending)
    return {{}, run.output, "did not finish within the limit of " + format_duration(limits.compile_time)};
  if (run.ending->signalled || run.ending->code == launcher_failed)
    throw std::runtime_error("the compiler could not be run: " + printable(trim(run.output)));
  if (contains(run.output, "No space left on device") && fs::space(folder).available < count_of(limits.scratch)) {
    throw std::runtime_error("the disk that holds " + layout::cache().string() + " is full");
  }
  for (const char* sign : {"out of memory allocating", "virtual memory exhausted", "error: out of memory"}) {
    if (contains(run.output, sign))
      return {{}, run.output, "took more than the limit of " + format_bytes(limits.compile_memory) + " of memory"};
  }
  if (!contains(run.output, "File size limit exceeded")) return {{}, run.output};
  return {{},
          run.output,
          "wrote a file larger than the limit of " + format_bytes(limits.scratch) +
              ", as a large static array with initial values does"};
}

class Compilation {
 public:
  Compilation(const Unit& unit, const Limits& limits, fs::path folder)
      : unit_(unit), limits_(limits), folder_(std::move(folder)), time_left_(limits.compile_time) {}

  Built make_object() {
    const std::vector<Step> steps = steps_of(unit_);
    stage(unit_, steps, folder_);
    // A further source that does not compile is to blame only if the link then lacks something.
    std::string errors_of_further;
    Strings objects;
    for (const Step& step : std::span(steps).first(steps.size() - 1)) {
      std::optional<Built> failed = take(step);
      if (failed && !failed->stopped.empty()) return std::move(*failed);
      if (failed) {
        errors_of_further += failed->log;
      } else {
        objects.push_back(step.stem + ".o");
      }
    }
    if (steps.size() > 1) archive(objects);
    if (std::optional<Built> failed = take(steps.back())) {
      if (contains(lowercase(failed->log), "undefined ")) failed->log.insert(0, errors_of_further);
      return std::move(*failed);
    }
    built_.object = folder_ / "unit.so";
    return built_;
  }

 private:
  Captured run(const Strings& arguments) {
    Policy policy = policy_for(unit_, limits_, folder_);
    policy.readable.emplace_back(arguments.front());
    const Priority priority = unit_.toolchain.backend->is_host ? Priority::usual : Priority::lowest;
    const Strings environment = with_variables(unit_.toolchain.environment, limits_.environment);
    return run_compiler({confined_command(policy, arguments, priority), environment, folder_, {}}, limits_,
                        time_left_);
  }

  // Returns the failure, if there is one.
  std::optional<Built> take(const Step& step) {
    const Captured ran = run(step.arguments);
    if (!ran.succeeded()) return failure(ran, limits_, folder_);
    built_.log += ran.output + launch_bounds_in(read_if_present(folder_ / "tmp" / (step.stem + ".ptx")));
    append(built_.includes, read_dependencies(read_file(folder_ / (step.stem + ".d"))));
    return std::nullopt;
  }

  void archive(const Strings& objects) {
    Strings arguments{find_program("ar"), "rcs", "libfurther.a"};
    if (arguments[0].empty()) throw Unavailable("ar was not found; install binutils");
    append(arguments, objects);
    // Its failure for one of the team's limits is left for the link to report.
    if (const Captured ran = run(arguments); !ran.succeeded() && ran.ending && ran.ending->code != 128 + SIGXFSZ)
      throw std::runtime_error("ar failed: " + printable(trim(ran.output)));
  }

  const Unit& unit_;
  const Limits& limits_;
  fs::path folder_;
  Seconds time_left_;  // for all steps together
  Built built_;
};

}  // namespace

std::string key_of(const Unit& unit) {
  Strings parts{unit.toolchain.identity, unit.sources.digest()};
  for (const Step& step : steps_of(unit)) append(parts, {step.text, sha256_of_parts(step.arguments)});
  return sha256_of_parts(parts);
}

Built compile(const Unit& unit, const Limits& limits, const WorkFolder& folder) {
  return Compilation(unit, limits, folder.path()).make_object();
}

}  // namespace opjudge
