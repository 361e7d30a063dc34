// Results on standard output, in the format that --format names.
#pragma once

#include <string>

#include "base/document.hpp"
#include "cli/command.hpp"
#include "scoring/entry/verdict.hpp"
#include "scoring/reports/table.hpp"

namespace opjudge::cli {

// Colour if the descriptor is a terminal that can show it, and NO_COLOR is not set.
Palette palette_for(int descriptor);
bool is_capable_terminal(int descriptor);

class Output {
 public:
  void declare(Flags& flags);
  void offer_gradescope() { formats_.emplace_back("gradescope"); }  // before declare()
  bool is_gradescope() const { return format_ == "gradescope"; }

  bool is_table() const { return format_ == "table"; }
  static Palette palette();

  void print(const std::string& table, const Document& document) const;
  // For commands that print many results: the mark between YAML documents, and one result as a line.
  void begin_document() const;
  std::string line(const std::string& text, const Document& document) const;

 private:
  Strings formats_{"table", "yaml", "json"};
  std::string format_ = "table";
};

Exit exit_for(Verdict verdict);

// A word as one would type it to a shell.
std::string typed_form(const std::string& word);
// Those of the flags that were given, as one would type them again, each after a space.
std::string typed_flags(const Flags& flags, const Strings& names);

}  // namespace opjudge::cli
