// The rates behind the floor, on a machine whose speed varies.
#include "harness/referee/usual_rates.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

TEST(UsualRates, ADisturbedMeasurementGivesWayToThatOfTheLastDay) {
  const TemporaryFolder folder(fs::temp_directory_path());
  const fs::path file = folder.path() / "rates/read";
  EXPECT_EQ(usual_rate(file, 60), 60);
  EXPECT_EQ(usual_rate(file, 90), 90);
  EXPECT_EQ(usual_rate(file, 60), 90);
  EXPECT_EQ(usual_rate(file, 85), 85);
  EXPECT_EQ(usual_rate(file, 60), 85);

  fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(25));
  EXPECT_EQ(usual_rate(file, 60), 60);
  write_atomically(file, "damaged");
  EXPECT_EQ(usual_rate(file, 30), 30);
  EXPECT_EQ(usual_rate(file / "not in a folder", 20), 20);
}

}  // namespace
}  // namespace opjudge::testing
