// The copies that a results folder keeps of a contest: its files, and the operators, problems and data that those
// name. With them the folder can be judged on another machine.
#pragma once

#include "harness/contest/contest.hpp"
#include "scoring/record/record.hpp"

namespace opjudge {

class ContestCopies {
 public:
  // Reads all that the catalogue has taken in from outside opjudge. Throws InputError.
  ContestCopies(const Catalogue& catalogue, const Contest& contest);

  // For RulesOrigin::copies_sha256. It changes with any byte of an operator or of data.
  const std::string& digest() const { return digest_; }
  // The files and folders that were read, the contest's own among them.
  const std::vector<fs::path>& originals() const { return originals_; }

  // Those that the folder lacks.
  void write(const fs::path& results) const;

 private:
  std::string add(const std::vector<fs::path>& files, const fs::path& path);

  std::string contest_digest_;
  FileContents contest_files_;
  std::string digest_;
  std::string list_;
  std::map<fs::path, fs::path> copies_;  // the originals, by their copies' paths from the results folder
  std::vector<fs::path> originals_;
};

// From now on the catalogue takes the folder's copies for what is missing where it was, or `always`. With `always`,
// problems also get the rules that they had.
void offer_copies(const fs::path& results, const RulesOrigin& origin, Catalogue::UseOfCopies use,
                  Catalogue& catalogue);

// The contest that `origin` names, or the suite if it names none. It is read from the copy, or where there is none,
// from the file. Throws InputError.
Contest kept_contest(const fs::path& results, const RulesOrigin& origin, const std::string& suite,
                     Catalogue& catalogue);

}  // namespace opjudge
