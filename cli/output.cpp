// Results on standard output.
#include "cli/output.hpp"

#include <unistd.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "cli/current_step.hpp"

namespace opjudge::cli {

bool is_capable_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

Palette palette_for(int descriptor) {
  const char* refusal = std::getenv("NO_COLOR");
  return {is_capable_terminal(descriptor) && (refusal == nullptr || *refusal == '\0')};
}

void Output::declare(Flags& flags) {
  const char* help = contains(formats_, "gradescope") ? "table, yaml, json or gradescope" : "table, yaml or json";
  flags.choice({"--format", "NAME", help}, format_, formats_);
}

Palette Output::palette() { return palette_for(STDOUT_FILENO); }

void Output::begin_document() const {
  if (format_ == "yaml") std::fputs("---\n", stdout);
}

// JSON on one line is also an item of a YAML list.
std::string Output::line(const std::string& text, const Document& document) const {
  if (is_table()) return text + "\n";
  return (format_ == "yaml" ? "- " : "") + document.dump(-1, ' ', false, Document::error_handler_t::replace) + "\n";
}

void Output::print(const std::string& table, const Document& document) const {
  set_usual_step("");
  const std::string text = is_table() ? table : format_ == "yaml" ? to_yaml(document) : to_json_text(document);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw_errno("cannot write to standard output");
}

Exit exit_for(Verdict verdict) {
  if (verdict == Verdict::accepted) return Exit::success;
  return is_result(verdict) ? Exit::rejected : Exit::judge_failed;
}

std::string typed_form(const std::string& word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("_-./=", std::string(1, static_cast<char>(c)));
  });
  return plain ? word : "'" + replace_all(word, "'", "'\\''") + "'";
}

std::string typed_flags(const Flags& flags, const Strings& names) {
  std::string text;
  for (const auto& [flag, value] : flags.given(names)) text += " " + flag + " " + typed_form(value);
  return text;
}

}  // namespace opjudge::cli
