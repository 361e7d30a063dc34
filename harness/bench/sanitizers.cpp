// The sanitizers of each back end, and what their reports say.
#include "harness/bench/sanitizers.hpp"

#include "harness/process/capture.hpp"

namespace opjudge {
namespace {

std::string what_happened(const std::string& line) {
  for (const std::string_view lead : {"ERROR: AddressSanitizer: ", ": runtime error: "}) {
    if (const std::size_t start = line.find(lead); start != line.npos) {
      const std::string rest = line.substr(start + lead.size());
      return rest.substr(0, lead.starts_with("ERROR") ? rest.find(" on ") : rest.npos);
    }
  }
  constexpr std::string_view lead = "========= ";
  if (!line.starts_with(lead)) return "";
  std::string rest = line.substr(lead.size());
  if (contains(rest, "Race reported")) return "a race on shared memory";
  for (const char* start : {"Invalid ", "Misaligned", "Illegal", "Out-of-range", "Stack overflow"}) {
    if (rest.starts_with(start)) return rest;
  }
  return "";
}

// The first place in a file of the team's, which the compiler knew by its staged name.
std::string own_place(std::string_view report, const Sources& sources) {
  std::map<std::string, std::string> names{{std::string(staged_name), sources.name}};
  for (const auto& [path, content] : sources.headers) names[fs::path(path).filename()] = path;
  std::pair<std::size_t, std::string> first{report.npos, sources.name};
  for (const auto& [staged, shown] : names) {
    const std::size_t start = report.find(staged + ":");
    if (start >= first.first) continue;
    const std::string_view line = report.substr(start + staged.size() + 1);
    first = {start, shown + ":" + std::string(line.substr(0, line.find_first_not_of("0123456789")))};
  }
  return first.second;
}

}  // namespace

fs::path find_tool(const std::string& name, const Toolchain& toolchain) {
  const fs::path on_path = find_program(name);
  return on_path.empty() ? find_program(fs::canonical(toolchain.compiler).replace_filename(name)) : on_path;
}

std::vector<Sanitizer> sanitizers_for(const Toolchain& toolchain) {
  if (toolchain.backend == "cpu") {
    const fs::path library =
        trim(run_captured({{toolchain.compiler, "-print-file-name=libasan.so"}, toolchain.environment, {}, {}},
                          Seconds{60})
                 .output);
    if (!library.is_absolute()) throw Unavailable("--sanitize: the compiler has no libasan.so");
    // Without the C++ library beside it, the sanitizer cannot throw an exception.
    return {{"ASan and UBSan",
             {.variables = {"LD_PRELOAD=" + library.string() + " libstdc++.so.6", "ASAN_OPTIONS=detect_leaks=0"}}}};
  }
  const fs::path tool = toolchain.backend == "cuda" ? find_tool("compute-sanitizer", toolchain) : fs::path();
  if (tool.empty())
    throw Unavailable(
        "--sanitize needs compute-sanitizer, which comes with the CUDA toolkit, and the cuda back end");
  std::vector<Sanitizer> sanitizers;
  for (const std::string name : {"memcheck", "racecheck"}) {
    sanitizers.push_back({name,
                          {{tool, "--tool=" + name, "--kernel-name-exclude", "kns=opjudge",
                            "--report-api-errors=no", "--show-backtrace=device", "--print-limit=5"}}});
  }
  return sanitizers;
}

std::string first_fault(const std::string& report, const Sources& sources) {
  std::size_t offset = 0;
  for (const std::string& line : split(report, '\n')) {
    if (const std::string what = what_happened(line); !what.empty())
      return printable(shorten(own_place(std::string_view(report).substr(offset), sources) + ": " + what, 400));
    offset += line.size() + 1;
  }
  return "";
}

}  // namespace opjudge
