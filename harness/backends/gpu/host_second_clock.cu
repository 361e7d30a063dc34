// The second clock on the host, for a GPU that processes share at the same time. The referee can then neither keep
// it from the runner nor see who else has had it.
#include <opjudge/primitives.hpp>

#include "harness/backends/device.hpp"
#include "harness/backends/second_clock.hpp"

namespace opjudge::device {

struct SecondClock::State {
  const SharedPage& page;
  OutputSample sample{};
  Clock::time_point start;
  Reading reading;
};

SecondClock::SecondClock(const SharedPage& page) : state_(new State{page}) {}
SecondClock::~SecondClock() = default;

void SecondClock::watch() {}

void SecondClock::start(const Samples& samples, std::uint32_t /*ticket*/,
                        const std::function<void()>& wake_runner) {
  synchronize();
  state_->sample = samples.outputs;
  state_->reading = {};
  state_->start = Clock::now();
  wake_runner();
}

static std::uint64_t digest_of(const WordSample& sample) {
  return sum<std::uint64_t>(WordSample::terms,
                            [=] OPJUDGE_HD(std::size_t i) { return sample.term(static_cast<unsigned>(i)); });
}

void SecondClock::stop() {
  state_->reading.digest = digest_of(state_->sample.at(read_output_places(state_->page)));
  state_->reading.elapsed = Clock::now() - state_->start;
}

SecondClock::Reading SecondClock::read() { return state_->reading; }

}  // namespace opjudge::device
