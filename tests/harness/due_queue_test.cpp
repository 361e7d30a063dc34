// The order of what is due.
#include "harness/queue/due_queue.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

class FairOrder : public ::testing::Test, JudgingSlots {
 protected:
  // A judging is named by its team's letter and a number, and has a history of its own.
  void add(const std::string& name, bool is_new_upload = true) {
    const DueJudging due{.submission = {name.substr(0, 1), name},
                         .backend = "cpu",
                         .model = "Chip",
                         .is_new_upload = is_new_upload,
                         .id = name};
    queue_.replace(due.history(), {due});
  }

  Strings judge(std::size_t count) {
    Strings names;
    while (names.size() < count) {
      queue_.offer(*this);
      const DueJudging due = std::exchange(taken_, {}).value();
      queue_.end({due});
      queue_.replace(due.history(), {});
      names.push_back(due.id);
    }
    return names;
  }

  DueQueue queue_{most_tries, std::nullopt};

 private:
  bool has_room(const std::string& /*backend*/, bool /*for_new_upload*/) const override { return !taken_; }
  bool take(const DueJudging& due, std::size_t /*running_of_team*/) override {
    taken_ = due;
    return true;
  }

  std::optional<DueJudging> taken_;
};

TEST_F(FairOrder, NoTeamsSecondComesBeforeAnothersFirst) {
  for (const char* name : {"a1", "a2", "a3", "b1", "b2"}) add(name);
  EXPECT_EQ(queue_.position_of("b", "b1").value().position, 2);
  EXPECT_THAT(judge(1), ElementsAre("a1"));
  add("c1");
  EXPECT_THAT(judge(5), ElementsAre("b1", "c1", "a2", "b2", "a3"));
}

TEST_F(FairOrder, NewUploadsGoBeforeWhatIsJudgedAgain) {
  for (const char* name : {"a1", "b1", "c1"}) add(name, false);
  add("c2");
  EXPECT_EQ(queue_.position_of("c", "c2").value().position, 1);
  EXPECT_THAT(judge(4), ElementsAre("c2", "a1", "b1", "c1"));
}

}  // namespace
}  // namespace opjudge::testing
