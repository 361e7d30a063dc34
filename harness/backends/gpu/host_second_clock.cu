// The second clock on the host, for a GPU that processes share at the same time. The referee can then neither keep
// it from the runner nor see who else has had it.
#include <opjudge/primitives.hpp>

#include "harness/backends/device.hpp"
#include "harness/backends/second_clock.hpp"

namespace opjudge::device {

struct SecondClock::State {
  OutputSample sample{};
  Clock::time_point start;
  Reading reading;
};

SecondClock::SecondClock(const SharedWord& /*flag*/) : state_(std::make_unique<State>()) {}
SecondClock::~SecondClock() = default;

void SecondClock::watch() {}

void SecondClock::start(const OutputSample& sample, std::uint32_t /*ticket*/) {
  synchronize();
  *state_ = {sample, Clock::now(), {}};
}

static std::uint64_t digest_of(const OutputSample& sample) {
  return sum<std::uint64_t>(OutputSample::terms,
                            [=] OPJUDGE_HD(std::size_t i) { return sample.term(static_cast<unsigned>(i)); });
}

void SecondClock::stop() {
  state_->reading.digest = digest_of(state_->sample);
  state_->reading.elapsed = Clock::now() - state_->start;
}

SecondClock::Reading SecondClock::read() { return state_->reading; }

}  // namespace opjudge::device
