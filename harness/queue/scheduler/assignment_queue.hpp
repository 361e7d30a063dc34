// The assignments that a scheduler has, and which of them is next. It knows no threads; its owner guards it.
#pragma once

#include <list>

#include "harness/queue/scheduler/lane_limit.hpp"
#include "harness/queue/scheduler/workload.hpp"

namespace opjudge {

class AssignmentQueue {
 public:
  enum class State : unsigned char { unbuilt, building, ready, judging };
  enum class Need : unsigned char {
    lane,
    lane_again,    // after a failure while memory was short
    idle_device,   // no other judging beside it
    whole_device,  // nor the other lanes' referees, which take seconds to start again
  };

  struct Item {
    Assignment assignment;  // a compiler's own while it is `building`
    State state = State::unbuilt;
    Clock::time_point since = Clock::now();  // when it came into that state
    const Device* device = nullptr;          // that is judging it
    bool is_deferred = false;                // the workload has said `try_later`
    Need need = Need::lane;
    double progress = 0;  // of its judging, from 0 to 1
    // Copies, since the workload may drop an assignment's rules before its item is removed.
    bool is_reference = assignment.submission.is_reference;
    std::string operator_name = assignment.rules.op().name;

    Seconds age() const { return Clock::now() - since; }
    bool must_be_alone() const { return need >= Need::idle_device; }
  };

  // What a lane that has nothing to do can take.
  struct Offer {
    const Device& device;
    std::string loaded_operator;  // the one that the lane has judged last
    const LaneLimit& limit;
  };

  // How many threads it takes to keep so many at work, while others are held by what may never end.
  static std::size_t threads_for(std::size_t at_work);

  explicit AssignmentQueue(const ScheduleOptions& options) : options_(options) {}

  void add(Assignment assignment);
  void set_state(Item& item, State state, const Device* device = nullptr);
  void remove(const Item& item);
  std::list<Item> take_all();

  // Both are null if nothing is to begin now.
  Item* next_to_build(std::size_t most_at_once);
  Item* next_to_judge(const Offer& offer);

  bool is_empty() const { return items_.empty(); }
  std::size_t judging_on(const Device& device) const;

  // These count from the last forget_estimates().
  double share_built() const;
  double share_judged() const;
  Seconds estimate_of_all() const { return estimate_of_all_; }
  void forget_estimates();

 private:
  bool has_room(State state, const Device* device, std::size_t allowed, std::size_t most) const;
  bool is_being_cleared(const Device& device) const;

  ScheduleOptions options_;
  std::list<Item> items_;  // in order of arrival; a list, since they are pointed to while it changes
  Seconds estimate_of_all_{0};
  Seconds estimate_of_done_{0};
};

}  // namespace opjudge
