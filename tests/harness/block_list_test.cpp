// The parts of the pool that PyTorch allocates from.
#include "harness/runner/python/block_list.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

TEST(BlockList, GapsAreJoinedAndUsedAgainAndNothingLeavesTheRange) {
  std::array<std::byte, 2048> memory{};
  BlockList blocks(memory);
  EXPECT_EQ(blocks.take(1), memory.data());
  EXPECT_EQ(blocks.take(512), &memory[512]);
  EXPECT_EQ(blocks.take(1025), nullptr);
  EXPECT_EQ(blocks.take(513), &memory[1024]);
  EXPECT_EQ(blocks.take(1), nullptr);

  EXPECT_FALSE(blocks.give_back(&memory[1]));
  EXPECT_TRUE(blocks.give_back(memory.data()));
  EXPECT_EQ(blocks.take(1024), nullptr);
  EXPECT_TRUE(blocks.give_back(&memory[512]));
  EXPECT_EQ(blocks.take(1024), memory.data());
}

}  // namespace
}  // namespace opjudge::testing
