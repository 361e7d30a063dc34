// What g++'s vectorizer made of a submission's loops.
#include "harness/inspect/vectorizer.hpp"

#include "harness/judge/judge.hpp"
#include "harness/languages/cpp/cpp_language.hpp"

namespace opjudge {

// A line is FILE:LINE:COLUMN: KIND: TEXT. The obstacle follows its loop's line, and may name another place. A loop
// is reported again for each copy of it, and for its remainder.
std::vector<LoopReport> parse_vectorizer_log(const std::string& log, const Strings& files) {
  constexpr std::string_view success = "loop vectorized using ";
  std::map<std::pair<std::string, int>, LoopReport> loops;
  LoopReport* unexplained = nullptr;
  for (const std::string& line : split(log, '\n')) {
    const bool is_vectorized = contains(line, success);
    const std::size_t missed = line.find(" missed: ");
    if (!is_vectorized && !contains(line, "couldn't vectorize loop")) {
      if (unexplained != nullptr && missed != std::string::npos)
        unexplained->obstacle = trim(replace_all(shorten(line.substr(missed + 9), 100), "not vectorized:", ""));
      unexplained = nullptr;
      continue;
    }
    const std::string file = line.substr(0, line.find(':'));
    unexplained = nullptr;
    if (!contains(files, file)) continue;
    const auto number = static_cast<int>(std::strtol(line.c_str() + file.size() + 1, nullptr, 10));
    LoopReport& loop = loops.try_emplace({file, number}, LoopReport{file, number}).first->second;
    if (is_vectorized) {
      const long bytes = std::strtol(line.c_str() + line.find(success) + success.size(), nullptr, 10);
      loop = {file, number, std::max(loop.vector_bytes, static_cast<int>(bytes))};
    } else if (loop.vector_bytes == 0) {
      unexplained = &loop;
    }
  }
  std::vector<LoopReport> reports;
  reports.reserve(loops.size());
  for (auto& [place, loop] : loops) reports.push_back(std::move(loop));
  return reports;
}

std::vector<LoopReport> report_loops(Submission submission, const Rules& rules, const Target& target) {
  if (target.backend->compiler != Compiler::gcc || &submission.language() != &cpp_language()) return {};
  Contest talkative = *rules.contest;
  talkative.limits.output = mebibytes(16);
  submission.build_options.reports_loops = true;
  Strings files{submission.sources.name};
  for (const auto& [path, text] : submission.sources.headers) files.push_back(path);
  return parse_vectorizer_log(build_for(submission, {&talkative, rules.of_operator}, target).log, files);
}

}  // namespace opjudge
