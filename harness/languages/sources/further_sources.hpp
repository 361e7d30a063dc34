// Finds the other source files of a team's folder that define what a submission only declares.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "harness/languages/sources/declarations.hpp"
#include "harness/languages/sources/sources.hpp"
#include "harness/languages/sources/team_folder.hpp"

namespace opjudge {

// Of the main file, its headers and its further sources together. Uses are not counted.
Declarations declarations_in(const Sources& sources);

// The files are chosen from their text, so that a submission's digest is known without compiling, and does not
// change with the team's other operators, test programs and old copies.
class FurtherSources {
 public:
  FurtherSources(const fs::path& main_file, TeamFolder& folder, Bytes limit);

  // The relative paths of the files that `sources` still needs, the likeliest first. Those may need more in turn.
  // `sources` may only grow between calls.
  Strings needed_by(const Sources& sources);

 private:
  struct Candidate {
    fs::path path;     // relative
    std::string stem;  // the path without its extension, in lower case
    std::vector<fs::path> includes;
    bool in_main_language = false;
    bool is_named_after_main_file = false;
    // These two follow the sources as they grow.
    bool is_named_after_a_header = false;  // total.cpp beside total.hpp
    bool is_related = false;               // it is named after one of the submission's headers, or includes one
  };
  void read_new_files_of(const Sources& sources);
  void read_candidates();
  void relate_candidates_to(const Sources& sources);
  std::vector<const Candidate*> providers_of(const std::string& name) const;

  Declarations own_;  // of the files that are in `sources` so far
  std::set<std::string> files_read_;
  fs::path main_file_;
  Bytes limit_;
  std::vector<fs::path> paths_;  // of the other source files
  bool has_read_ = false;        // they are read only if something is needed
  std::deque<Candidate> candidates_;
  std::map<std::string, std::vector<const Candidate*>> exporters_;  // by the symbol's name
};

}  // namespace opjudge
