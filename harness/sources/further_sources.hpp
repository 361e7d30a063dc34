// Finds the other source files of a team's folder that define what a submission only declares.
#pragma once

#include <optional>
#include <vector>

#include "harness/sources/declarations.hpp"
#include "harness/sources/sources.hpp"
#include "harness/sources/team_folder.hpp"

namespace opjudge {

// Of the main file, its headers and its further sources together.
Declarations declarations_in(const Sources& sources);

// The files are chosen from their text, so that a submission's digest is known without compiling, and does not
// change with the team's other operators, test programs and old copies.
class FurtherSources {
 public:
  FurtherSources(const fs::path& main_file, TeamFolder& folder, Bytes limit);

  // The relative paths of the files that `sources` still needs, the likeliest first. Those may need more in turn.
  Strings needed_by(const Sources& sources);

 private:
  struct Candidate {
    fs::path path;  // relative
    std::set<std::string> exported;
    std::vector<fs::path> includes;
  };
  const std::vector<Candidate>& candidates();
  std::vector<const Candidate*> providers_of(const std::string& name, const Sources& sources);

  fs::path main_file_;
  Bytes limit_;
  std::vector<fs::path> paths_;                       // of the other source files
  std::optional<std::vector<Candidate>> candidates_;  // read only if something is needed
};

}  // namespace opjudge
