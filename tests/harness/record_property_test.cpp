// For any sequence of submissions, changes of rules, kills and merges, what stands is what a small model says.
#include <random>

#include "tests/support/contest_model.hpp"
#include "tests/support/fake_contest.hpp"

namespace opjudge::testing {
namespace {

class AnySequence : public FakeContest {
 protected:
  struct Killed {};
  struct Place {
    std::map<std::string, ModelSource> tree;
    std::map<std::string, Arrivals> record;
  };

  void play(unsigned seed) {
    random_.seed(seed);
    rules_ = {};
    write_rules();
    std::array<Place, 2> places;
    const std::array<ModelSource, 6> sources = draw_sources(random_);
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
        enter(team, (place.tree[team] = sources[static_cast<std::size_t>(draw(6))]).text());
      } else if (action < 8) {
        rules_.change_one(random_);
        write_rules();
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

  void write_rules() { rules(rules_.top(), rules_.keys()); }

  // The tree follows, so that it has every team.
  void merge(const fs::path& results, const Place& from, Place& into) {
    EXPECT_THAT(merge_results(open()->record(), results), IsEmpty());
    for (const auto& [team, arrivals] : from.record) {
      into.record[team].insert(arrivals.begin(), arrivals.end());
      enter(team, (into.tree[team] = into.record[team].rbegin()->second).text());
    }
  }

  void score_or_be_killed(Place& place) {
    for (const auto& [team, source] : place.tree) {
      Arrivals& arrivals = place.record[team];
      if (arrivals.empty() || arrivals.rbegin()->second.text() != source.text()) arrivals[step_] = source;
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
      EXPECT_EQ(entry(team).status.accepted() ? standing(team) : "", expected_text(arrivals, rules_))
          << team << " at step " << step_;
      EXPECT_EQ(open()->record().history(team, operator_).submissions.size(), arrivals.size())
          << team << " at step " << step_;
    }
    for (const Board& board : leaderboard_.boards) EXPECT_FALSE(board.outdated) << "at step " << step_;
    EXPECT_THAT(score(), IsEmpty()) << "at step " << step_;
  }

  std::mt19937 random_;
  ModelRules rules_;
  int step_ = 0;
};

TEST_F(AnySequence, LeavesStandingWhatTheModelSays) {
  for_some_seeds([this](unsigned seed) { play(seed); });
}

}  // namespace
}  // namespace opjudge::testing
