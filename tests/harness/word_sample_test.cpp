// The second clock's sample of the outputs, at the places that a runner names.
#include "harness/backends/word_sample.hpp"

#include <gmock/gmock.h>

#include <numeric>

namespace opjudge::testing {
namespace {

using device::OutputPlace;

class SampleOfOutputs : public ::testing::Test {
 protected:
  SampleOfOutputs() {
    std::iota(words_.begin(), words_.end(), 1);
    auto* start = reinterpret_cast<std::byte*>(words_.data());
    sample_.of_buffers = {.parts = {{start, 400}}, .count = 1, .salt = 7};
    sample_.shared[0] = {start, 400};
    sample_.shared[1] = {start + 400, 3600};
    sample_.shared_count = 2;
  }

  // The clock's kernel and the referee's check must find the same.
  std::uint64_t digest_at(const std::vector<OutputPlace>& places) const {
    device::write_output_places(page_, places);
    const device::WordSample of_check = sample_.at(device::read_output_places(page_));
    std::uint64_t digest = 0;
    for (unsigned i = 0; i < device::WordSample::terms; ++i) {
      EXPECT_EQ(sample_.term(i, *device::output_places_in(page_.start())), of_check.term(i));
      digest += of_check.term(i);
    }
    return digest;
  }

  std::vector<std::uint32_t> words_ = std::vector<std::uint32_t>(1000);
  device::OutputSample sample_;
  SharedPage page_;
};

TEST_F(SampleOfOutputs, SeesTheRowsOfAReturnedOutputAndNothingElse) {
  const std::vector<OutputPlace> places{{.buffer = 1, .offset = 40, .rows = 2, .row_bytes = 8, .pitch = 400}};
  const std::uint64_t before = digest_at(places);
  for (const std::size_t outside : {0, 109, 112, 209, 212}) ++words_[outside];
  EXPECT_EQ(digest_at(places), before);
  ++words_[211];
  EXPECT_NE(digest_at(places), before);
}

TEST_F(SampleOfOutputs, StaysWithTheBuffersWhereNothingIsOrMayBeReturned) {
  const std::uint64_t of_buffers = digest_at({});
  const std::vector<OutputPlace> places{{1, 0, 1, 400, 400}};
  EXPECT_NE(digest_at(places), of_buffers);
  sample_.shared_count = 0;
  EXPECT_EQ(digest_at(places), of_buffers);
}

TEST_F(SampleOfOutputs, ReadsNothingOfAPlaceThatLeavesTheSharedMemory) {
  constexpr std::uint64_t most = ~std::uint64_t{0};
  EXPECT_NE(digest_at({{1, 3592, 2, 4, 4}}), 0);
  for (const OutputPlace& place : std::vector<OutputPlace>{{2, 0, 1, 4, 4},
                                                           {1, 3597, 1, 4, 4},
                                                           {1, most, 1, 4, 4},
                                                           {1, 3592, 3, 4, 4},
                                                           {1, 0, 0, 4, 4},
                                                           {1, 0, 1, 0, 0},
                                                           {1, 0, 2, 4, most},
                                                           {1, 4, 1, most, most},
                                                           {1, 0, most, 4, 0}})
    EXPECT_EQ(digest_at({place}), 0) << place.offset << " " << place.rows << " " << place.pitch;
}

}  // namespace
}  // namespace opjudge::testing
