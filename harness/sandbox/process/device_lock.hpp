// Gives a measurement a device to itself, and lets all other work share it, across all opjudge processes of a
// machine. The system frees the lock of a process that dies.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "base/quantity.hpp"

namespace opjudge {

// One holder's part. A GPU is locked by its UUID, and a set of cores core by core.
class DeviceLock {
 public:
  enum class Use : unsigned char {
    none,
    shared,     // for work that must run to its end; a measurement waits for it
    stoppable,  // for processes that the holder stops as soon as is_wanted()
    exclusive,
  };
  // Told when a wait for another holder begins, and when it ends.
  using WaitListener = std::function<void(bool is_waiting)>;

  explicit DeviceLock(const std::string& identity, Use use = Use::none, WaitListener listener = {});
  // On all the cores that this thread may use.
  static DeviceLock of_cores(Use use);

  Use use() const { return use_; }
  // Waits until that use is possible. To set `shared` again lets a measurement that is waiting go first.
  void set(Use use);
  // Whether a measurement waits for this holder to give way.
  bool is_wanted() const;
  // Whoever had to wait for `shared` may keep it for as long again, up to 0.2 s, even if it is wanted. Otherwise a
  // run of measurements would let through one of an entry's thousands of short calls for each measurement.
  bool has_earned_turn() const { return use_ == Use::shared && Clock::now() < earned_until_; }
  // For a `stoppable` holder: lets that measurement go first.
  void give_way();

  Seconds waited() const { return waited_; }  // for other holders, in all

 private:
  // Each kind of sharing has two locks. Sharers hold the room together. A measurement first closes the door, which
  // they only pass through, so that new ones cannot keep it waiting. It stays closed until all measurements that
  // wait have had their turn, since emptying the room takes as long as the longest piece of work in it.
  enum class Part : unsigned char { shared_door, shared_room, stoppable_door, stoppable_room };
  struct Run {
    std::size_t first = 0;
    std::size_t count = 1;
  };

  void take(Part part, short kind);
  void release(Part part) const;
  void release_all_but(Part kept) const;
  void enter(Part door, Part room);
  void take_alone();

  Descriptor file_;
  std::vector<Run> runs_;  // of neighbouring cores, in ascending order; one for a GPU
  WaitListener listener_;
  Use use_ = Use::none;
  Seconds waited_{0};
  std::chrono::time_point<Clock, Seconds> earned_until_;
};

// How often a `stoppable` holder is to ask whether it is wanted.
inline constexpr int milliseconds_between_looks_at_lock = 2;

}  // namespace opjudge
