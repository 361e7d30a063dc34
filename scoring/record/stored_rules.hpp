// Today's rules of a results folder, as far as ranking and judging again need them: DIR/charter.yaml.
#pragma once

#include <optional>

#include "base/files.hpp"
#include "scoring/ranking/ranking_rules.hpp"
#include "scoring/record/grading_rules.hpp"
#include "scoring/record/history.hpp"

namespace opjudge {

// Which of a team's submissions stands.
enum class Keep : unsigned char { latest, best };

constexpr auto names_of(Keep /*keep*/) { return std::array{"latest", "best"}; }

// Who sees a served board, and the names on it.
enum class BoardAccess : unsigned char { anyone, teams, anonymous };

constexpr auto names_of(BoardAccess /*access*/) { return std::array{"public", "teams", "anonymous"}; }

// Where the rules were read from, and what the command line added to them.
struct RulesOrigin {
  std::string contest_file;    // empty for a suite
  std::string contest_sha256;  // names its copy under sources/
  std::string call_time;       // each of these three is empty unless it replaced the contest's limit
  std::string memory;
  std::string compile_time;
  Strings entry_rules;  // "KEY VALUE" for each that a flag has replaced
  Strings readable;     // these two are what flags have added to the contest's
  Strings environment;
  Strings operator_dirs;
  std::string python;         // empty unless it replaced the contest's interpreter
  std::string problem_rules;  // empty unless --rules was given
  std::string copies_sha256;  // names the list of the copies of its operators and data; empty if it has none
  std::string encoding;       // of its contest files that are not Unicode; empty unless release 0.1.0 has read one
};

constexpr auto fields_of(const RulesOrigin* /*record*/) {
  return std::tuple(Field{"contest_file", &RulesOrigin::contest_file},
                    Field{"contest_sha256", &RulesOrigin::contest_sha256},
                    Field{"call_time", &RulesOrigin::call_time}, Field{"memory", &RulesOrigin::memory},
                    Field{"compile_time", &RulesOrigin::compile_time, Presence::unless_empty},
                    Field{"entry_rules", &RulesOrigin::entry_rules, Presence::unless_empty},
                    Field{"readable", &RulesOrigin::readable, Presence::unless_empty},
                    Field{"environment", &RulesOrigin::environment, Presence::unless_empty},
                    Field{"operator_dirs", &RulesOrigin::operator_dirs},
                    Field{"python", &RulesOrigin::python, Presence::unless_empty},
                    Field{"problem_rules", &RulesOrigin::problem_rules, Presence::unless_empty},
                    Field{"copies_sha256", &RulesOrigin::copies_sha256, Presence::unless_empty},
                    Field{"encoding", &RulesOrigin::encoding, Presence::unless_empty});
}

struct StoredRules {
  std::string contest;
  std::string suite;  // empty where the contest file's own cases are ranked
  Keep keep = Keep::latest;
  RankingRules ranking;
  RulesOrigin origin;  // all empty in a folder of the first release
  Strings backends;    // on which submissions wait to be judged
  std::string limits;  // see JudgingSummary
  ContestTimes times;
  GradingRules grading;
  BoardAccess board = BoardAccess::anyone;

  // Whether it has a scale of grades, a deadline of its own or late work. Then each version is kept current, the
  // final is of the one that earns the grade, and the grades stay once it has closed.
  bool is_assignment(const std::string& operator_name) const;
  // Whether it was judged under this contest, as far as that can be told with no device.
  bool sets_conditions_of(const JudgingSummary& judging) const;
  // Throws InputError unless `other` is of the same contest and suite.
  void require_same_contest(const StoredRules& other, const fs::path& folder) const;
};

constexpr auto fields_of(const StoredRules* /*record*/) {
  return std::tuple(Field{"contest", &StoredRules::contest}, Field{"suite", &StoredRules::suite},
                    Field{"keep", &StoredRules::keep}, Field{"", &StoredRules::ranking, Presence::inlined},
                    Field{"origin", &StoredRules::origin, Presence::added_later},
                    Field{"backends", &StoredRules::backends, Presence::unless_empty},
                    Field{"limits", &StoredRules::limits, Presence::unless_empty},
                    Field{"", &StoredRules::times, Presence::inlined},
                    Field{"", &StoredRules::grading, Presence::inlined},
                    Field{"board", &StoredRules::board, Presence::unless_empty});
}

// Empty if the folder has none.
std::optional<StoredRules> read_stored_rules(const fs::path& results);
void write_stored_rules(const fs::path& results, const StoredRules& rules);

// For a folder that has none: every operator weighs 1.
StoredRules implied_rules(const std::vector<Entry>& entries);

}  // namespace opjudge
