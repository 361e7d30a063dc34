// The second clock on the CPU: from before the runner wakes to after its report. A frozen runner can do nothing, so
// there is nothing to watch for.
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
  state_->sample = samples.outputs;
  state_->reading = {};
  state_->start = Clock::now();
  wake_runner();
}

// Freezing is left outside, since its cost grows with the number of threads that an honest entry keeps.
void SecondClock::stop() {
  const WordSample sample = state_->sample.at(read_output_places(state_->page));
  for (unsigned i = 0; i < WordSample::terms; ++i) state_->reading.digest += sample.term(i);
  state_->reading.elapsed = Clock::now() - state_->start;
}

SecondClock::Reading SecondClock::read() { return state_->reading; }

}  // namespace opjudge::device
