// Gives the shared flags their meaning. Each function throws InputError that names the flag.
#pragma once

#include <string>

#include "cli/command.hpp"

namespace opjudge::cli {

template <class Parser>
auto parse_flag(const std::string& flag, const std::string& value, Parser parser) {
  try {
    return parser(value);
  } catch (const InputError& error) {
    throw InputError(flag + ": " + error.what());
  }
}

// The value spelled as in `known`, or `otherwise` if it is empty.
std::string choice(const std::string& flag, const std::string& value, const Strings& known,
                   const std::string& otherwise);
Strings choices(const std::string& flag, const Strings& values, const Strings& known);

// --contest, or contest.yaml if the current folder has one, or the suite; with --time-limit and --memory-limit.
Contest chosen_contest(const Arguments& arguments, Catalogue& catalogue, const std::string& default_suite);
void apply_limits(const Arguments& arguments, Contest& contest);

// The contest's events that --operator and --variant leave.
std::vector<const Event*> chosen_events(const Arguments& arguments, const Catalogue& catalogue,
                                        const Contest& contest);

Strings chosen_backends(const Arguments& arguments, const Contest& contest);
int chosen_device(const Arguments& arguments);
JudgeSettings chosen_settings(const Arguments& arguments, const std::vector<const Event*>& events);

// Throws Unavailable where nothing can confine a submission, unless the command has --unconfined and was given it.
void require_confinement(const Arguments& arguments);

int parse_positive(const std::string& text);

// Makes it, and makes sure that it can be written.
void prepare_folder(const std::string& flag, const fs::path& folder);

// Flags to pass on to another command, one for each value that is not empty.
using FlagValues = std::vector<std::pair<std::string, Strings>>;
std::vector<std::pair<std::string, std::string>> given(const FlagValues& flags);

class Output {
 public:
  explicit Output(const Arguments& arguments);

  bool is_table() const { return format_ == "table"; }
  // For commands that print many results: the mark between YAML documents, and one result as a line.
  void begin_document() const;
  std::string line(const std::string& text, const Document& document) const;
  void print(const std::string& table, const Document& document) const;

 private:
  std::string format_;
};

}  // namespace opjudge::cli
