// Keeps compilers out of the way of a measurement that others are held against.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

namespace opjudge {

// A default that allocates took 10% longer on an H100 while its host was compiling.
class Hush {
 public:
  using Turn = std::unique_ptr<Hush, std::function<void(Hush*)>>;

  // Each waits until none of the other kind is held. Those who ask for quiet go first.
  Turn noise() { return take(noisy_, quiet_, false); }
  Turn quiet() { return take(quiet_, noisy_, true); }

 private:
  Turn take(int& own, const int& other, bool first) {
    std::unique_lock lock(mutex_);
    own += first ? 1 : 0;
    changed_.wait(lock, [&] { return other == 0; });
    own += first ? 0 : 1;
    return {this, [this, &own](Hush*) {
              const std::scoped_lock again(mutex_);
              --own;
              changed_.notify_all();
            }};
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  int noisy_ = 0;
  int quiet_ = 0;
};

}  // namespace opjudge
