// The record's files: what is written is read back, and damage is named and mended.
#include "base/serialize.hpp"
#include "tests/support/fake_device.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

// Gives every field a value of its own, so that a new key is tested with no change here.
template <class T>
void fill_in(T& value, int& count) {
  if constexpr (std::is_same_v<T, Case>) {
    value = {{{"n", ++count, ""}, {"order", 0, "up"}}, "uniform"};
  } else if constexpr (has_fields<T>) {
    for_each_field(value, [&](const auto& /*field*/, auto& member) { fill_in(member, count); });
  } else if constexpr (is_vector<T>) {
    fill_in(value.emplace_back(), count);
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = "text " + std::to_string(++count);
  } else if constexpr (std::is_arithmetic_v<T>) {
    value = static_cast<T>(++count);
  }
}

class RecordFiles : public InFolder {
 protected:
  Record open() const { return {RecordReader(folder()), {.contest = "Cup"}, {}, time_}; }

  // Submits and judges a new version.
  Entry add(const std::string& team) {
    Entry entry;
    fill_in(entry, count_);
    entry.team = team;
    entry.operator_name = "op";
    entry.backend = "cpu";
    entry.device = "chip";
    const Record record = open();
    const SubmissionRecord sent = record.submit({team, "op", "", {"cpu"}, entry.source}, {}).submissions.back();
    entry.submitted_at = sent.submitted_at;
    entry.provenance.judged_at = time_.timestamp();
    EXPECT_TRUE(record.add({entry, "compiled", "ran"}));
    return entry;
  }

  StandingEntries refreshed() const { return open().refresh(); }

  FakeTime time_;
  int count_ = 0;
};

TEST_F(RecordFiles, ReadBackWhatWasWrittenAndNameDamage) {
  const Entry written = add("007: \"队伍\"/..");
  write("entries/chip/b/op.yaml", "format: 1\nteam: [");
  const StandingEntries stored = standing_in(folder());
  ASSERT_EQ(stored.entries.size(), 1);
  EXPECT_EQ(to_document(stored.entries[0]), to_document(written));
  EXPECT_THAT(stored.complaints, ElementsAre(HasSubstr("b/op.yaml:2:")));
  EXPECT_EQ(read_file(entry_path(folder(), written).replace_extension(".run.log")), "ran");
}

TEST_F(RecordFiles, TheIndexGivesWhatTheFilesHold) {
  for (int version = 0; version < 2; ++version) {
    const Entry entry = add("a");
    for (int look = 0; look < 2; ++look) EXPECT_EQ(to_document(refreshed().entries.at(0)), to_document(entry));
  }
  EXPECT_THAT(read_file(folder() / ".index"), HasSubstr("entries/chip/a/op.yaml"));
}

TEST_F(RecordFiles, NoDamageToTheIndexIsBelieved) {
  const Entry entry = add("a");
  refreshed();
  const std::string sound = read_file(folder() / ".index");
  for (std::size_t place = 0; place < sound.size(); place += 37) {
    std::string damaged = sound;
    damaged[place] ^= 1;
    write(".index", place % 2 == 0 ? damaged : sound.substr(0, place));
    ASSERT_EQ(to_document(refreshed().entries.at(0)), to_document(entry)) << place;
    ASSERT_EQ(read_file(folder() / ".index").size(), sound.size());
  }
}

TEST_F(RecordFiles, EveryVersionIsKeptAndTheSameFileIsNoNewOne) {
  const Entry first = add("a");
  const Entry second = add("a");
  EXPECT_EQ(open().submit({"a", "op", "", {"cpu"}, second.source}, {}).submissions.size(), 2);
  const StoredHistory history = open().submit({"a", "op", "", {"cpu"}, first.source}, {});
  ASSERT_EQ(history.submissions.size(), 3);
  EXPECT_NE(history.submissions[0].id(), history.submissions[2].id());
  EXPECT_EQ(to_document(open().judging(history.judgings.at(0)).entry), to_document(first));
}

TEST_F(RecordFiles, AClockThatWentBackChangesNoOrder) {
  add("a");
  const SourceFacts later{.file = "op.cpp", .digest = "later"};
  Record(RecordReader(folder()), {.contest = "Cup"}).submit({"a", "op", "", {"cpu"}, later}, {});
  EXPECT_EQ(open().history("a", "op").latest_for("cpu")->source.digest, "later");
}

// As a writer that is killed between its two steps leaves it.
TEST_F(RecordFiles, AViewThatIsBehindOrGoneIsMadeAgain) {
  const fs::path shown = entry_path(folder(), add("a"));
  const std::string behind = read_file(shown);
  const std::string current = to_yaml(add("a"));
  write(shown, behind);
  EXPECT_THAT(refreshed().complaints, IsEmpty());
  EXPECT_EQ(read_file(shown), current);
  fs::remove_all(folder() / "entries");
  refreshed();
  EXPECT_EQ(read_file(shown), current);
}

TEST_F(RecordFiles, AFileInAnotherTeamsFolderDoesNotCount) {
  add("a");
  for (const char* part : {"submitted", "history/chip", "entries/chip"})
    fs::copy(folder() / part / "a", folder() / part / "b", fs::copy_options::recursive);
  const StandingEntries standing = refreshed();
  EXPECT_EQ(standing.entries.size(), 1);
  EXPECT_THAT(standing.complaints,
              ::testing::AllOf(::testing::SizeIs(3), ::testing::Each(HasSubstr("belongs in"))));
}

TEST_F(RecordFiles, AFolderOfTheFirstReleaseOutlastsItsViewOnceItIsTakenIn) {
  fs::copy(source_folder() / "tests/releases/0.1.0/results", folder(), fs::copy_options::recursive);
  const auto seeds = [&] {
    Strings found;
    const Record record(RecordReader(folder()), read_stored_rules(folder()).value());
    for (const Entry& entry : record.refresh().entries) found.push_back(entry.team + " " + entry.seed);
    return found;
  };
  const Strings before = seeds();
  EXPECT_EQ(before.size(), 11);
  fs::remove_all(folder() / "entries");
  EXPECT_EQ(seeds(), before);
}

}  // namespace
}  // namespace opjudge::testing
