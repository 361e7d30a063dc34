// For any sequence of submissions, changes of rules, kills and merges, what stands is what a small model says.
#include <random>

#include "tests/support/fake_contest.hpp"

namespace opjudge::testing {
namespace {

struct Attempt {
  int milliseconds = 0;  // no two have the same
  bool broken = false, large = false, uses_thrust = false;
  int wrong_at = 0;

  std::string text() const {
    return (broken ? "takes" : "takes ") + std::to_string(milliseconds) + (large ? " needs 900" : "") +
           (uses_thrust ? " thrust" : "") + " wrong_at " + std::to_string(wrong_at);
  }
};

struct ModelRules {
  bool best = false, little_memory = false, no_thrust = false;
  int n = 8;
};

using Arrivals = std::map<int, Attempt>;  // by the step in which each arrived

// The model: the text that stands, or nothing if the team has no valid one.
std::string expected_text(const Arrivals& arrivals, const ModelRules& rules) {
  std::optional<Attempt> stands;
  for (const auto& [step, attempt] : arrivals) {
    const bool valid = !attempt.broken && !(attempt.large && rules.little_memory) &&
                       !(attempt.uses_thrust && rules.no_thrust) && attempt.wrong_at != rules.n;
    if (!rules.best) stands.reset();
    if (valid && (!stands || attempt.milliseconds < stands->milliseconds)) stands = attempt;
  }
  return stands ? stands->text() : "";
}

class AnySequence : public FakeContest {
 protected:
  struct Killed {};
  struct Place {
    std::map<std::string, Attempt> tree;
    std::map<std::string, Arrivals> record;
  };

  void play(unsigned seed) {
    random_.seed(seed);
    rules_ = {};
    write_rules();
    std::array<Place, 2> places;
    std::array<Attempt, 6> attempts;
    for (int milliseconds = 20; Attempt& attempt : attempts)
      attempt = {milliseconds++, draw(6) == 0, draw(2) == 0, draw(2) == 0, 6 + draw(4)};
    for (step_ = 0; step_ < 30 && !HasFailure(); ++step_) {
      const auto here = static_cast<std::size_t>(draw(4) == 0);
      const auto folder_of = [&](std::size_t place) {
        return fs::path(std::to_string(seed)) / std::to_string(place);
      };
      place_ = folder_of(here);
      Place& place = places[here];
      const int action = place.tree.empty() ? 0 : draw(10);
      if (action < 5) {
        const std::string team = draw(3) == 0 ? "b" : "a";
        enter(team, (place.tree[team] = attempts[static_cast<std::size_t>(draw(6))]).text());
      } else if (action < 8) {
        change_a_rule();
      } else if (action == 8) {
        merge(folder() / folder_of(1 - here) / "out", places[1 - here], place);
      } else if (draw(2) == 0) {
        fs::remove_all(out() / "entries");
      } else {
        write(out() / ".index", "damaged");
      }
      score_or_be_killed(place);
    }
  }

 private:
  int draw(unsigned bound) { return static_cast<int>(random_() % bound); }

  void write_rules() {
    rules(std::string(rules_.best ? "keep: best\n" : "") + (rules_.little_memory ? "limits: {memory: 500Mi}" : ""),
          (rules_.no_thrust ? "forbid: thrust, cases: {n: " : "cases: {n: ") + std::to_string(rules_.n) + "}");
  }

  void change_a_rule() {
    const int which = draw(4);
    if (which == 0) rules_.best = draw(4) > 0;
    if (which == 1) rules_.little_memory = !rules_.little_memory;
    if (which == 2) rules_.no_thrust = !rules_.no_thrust;
    if (which == 3) rules_.n = 17 - rules_.n;
    write_rules();
  }

  // The tree follows, so that it has every team.
  void merge(const fs::path& results, const Place& from, Place& into) {
    EXPECT_THAT(open()->merge(results), IsEmpty());
    for (const auto& [team, arrivals] : from.record) {
      into.record[team].insert(arrivals.begin(), arrivals.end());
      enter(team, (into.tree[team] = into.record[team].rbegin()->second).text());
    }
  }

  void score_or_be_killed(Place& place) {
    for (const auto& [team, attempt] : place.tree) {
      Arrivals& arrivals = place.record[team];
      if (arrivals.empty() || arrivals.rbegin()->second.text() != attempt.text()) arrivals[step_] = attempt;
    }
    int sweeps_left = draw(3) == 0 ? draw(4) : 1000;
    machine_.while_sweeping = [&](const FakeMachine::Sweep& /*sweep*/) {
      if (sweeps_left-- == 0) throw Killed();
    };
    try {
      score({.force = draw(8) == 0});
    } catch (const Killed&) {
      return;
    }
    machine_.while_sweeping = {};
    EXPECT_THAT(heard_.warnings, IsEmpty());
    for (const auto& [team, arrivals] : place.record) {
      EXPECT_EQ(entry(team).ruling.accepted() ? standing(team) : "", expected_text(arrivals, rules_))
          << team << " at step " << step_;
      EXPECT_EQ(open()->history(team, operator_).submissions.size(), arrivals.size())
          << team << " at step " << step_;
    }
    for (const Board& board : leaderboard_.boards) EXPECT_FALSE(board.outdated) << "at step " << step_;
    EXPECT_THAT(score(), IsEmpty()) << "at step " << step_;
  }

  std::mt19937 random_;
  ModelRules rules_;
  int step_ = 0;
};

// --gtest_repeat with --gtest_shuffle tries other seeds.
TEST_F(AnySequence, LeavesStandingWhatTheModelSays) {
  const int shuffled = ::testing::GTEST_FLAG(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 0;
  for (unsigned seed = 100U * static_cast<unsigned>(shuffled), end = seed + 8; seed < end && !HasFailure();
       ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    play(seed);
  }
}

}  // namespace
}  // namespace opjudge::testing
