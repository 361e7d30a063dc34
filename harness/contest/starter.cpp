// The text that a contestant starts from.
#include "harness/contest/starter.hpp"

#include <fmt/format.h>

#include "harness/tasks/problems.hpp"

namespace opjudge {

fs::path starter_for(const Operator& op, const std::string& language, const Backend& backend) {
  const fs::path usual = op.starter_in(language, backend);
  const fs::path own = op.problem ? starter_of(*op.problem, usual.extension()) : fs::path();
  return own.empty() ? usual : own;
}

std::string starter_text(const OperatorRules& rules, const fs::path& starter) {
  const Operator& op = *rules.op;
  const std::string comment = starter.extension() == ".py" ? "#" : "//";
  std::string text = fmt::format("{0} {1}: {2}\n{0}\n", comment, op.name, printable(op.summary));
  for (const std::string& line : split(printable(trim(op.statement), true), '\n'))
    text += std::string(trim(comment + " " + line + (line.ends_with('\\') ? "." : ""))) + "\n";
  for (const auto& [key, value] : rules.tolerance) {
    if (value != op.tolerance.at(key))
      text += fmt::format("{} In this contest, the tolerance `{}` is {}.\n", comment, key, value);
  }
  if (!rules.for_entries.forbidden.empty())
    text += comment + " The contest forbids " + join(rules.for_entries.forbidden_names()) + ".\n";
  return text + "\n" + read_file(starter);
}

}  // namespace opjudge
