// A submission that is ready to be judged, and the languages that one may be in.
#pragma once

#include <memory>

#include "harness/languages/language.hpp"
#include "scoring/record/history.hpp"

namespace opjudge {

// Null if the file is in none.
const Language* language_of(const fs::path& file);
Strings submission_extensions();

// Where the file can be judged, best first.
std::vector<const Backend*> backends_of(const fs::path& file);

// The text of a team's one file for a back end. Any failure, and there being several, is the result's `refusal`.
Sources gather_sources(const std::vector<fs::path>& files, Bytes limit);

struct Submission {
  SubmissionRecord record;
  Sources sources;
  BuildOptions build_options;
  std::shared_ptr<const Program> program;  // null until it is built
  bool is_reference = false;               // the operator's reference, which no limit of a contest's binds

  // One that arrives now, and is in no results folder.
  static Submission of(const std::string& team, const Operator& op, Sources sources);

  const Language& language() const { return *language_of(sources.path); }
};

}  // namespace opjudge
