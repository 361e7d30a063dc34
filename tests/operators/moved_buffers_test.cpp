// Where a workspace puts its buffers for a call at other addresses.
#include "tests/operators/on_device.hpp"

namespace opjudge::testing {
namespace {

using MovedBuffers = OnDevice;

TEST_F(MovedBuffers, AnInputOfAnySizeLiesClearOfItsUsualPlace) {
  for (const std::size_t bytes : {std::size_t{1}, std::size_t{5000}, count_of(mebibytes(1025))}) {
    const Plan plan{.buffers = {input<std::uint8_t>("in", bytes)}};
    Workspace workspace({plan}, Workspace::Kind::own, {.movable_buffers = true});
    Trial usual{};
    Trial moved{};
    workspace.lay_out(plan, usual);
    workspace.move_buffers(true);
    workspace.lay_out(plan, moved);
    const auto* start = static_cast<const std::byte*>(moved.buffers[0]);
    EXPECT_GT(start, workspace.mappings()[0].memory.get()) << bytes;
    EXPECT_LE(start + bytes, static_cast<const std::byte*>(usual.buffers[0])) << bytes;
  }
}

}  // namespace
}  // namespace opjudge::testing
