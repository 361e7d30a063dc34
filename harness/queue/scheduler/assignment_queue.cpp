// The assignments that a scheduler has, and which of them is next.
#include "harness/queue/scheduler/assignment_queue.hpp"

#include <set>

#include "base/host_memory.hpp"

namespace opjudge {
namespace {

using Item = AssignmentQueue::Item;
using State = AssignmentQueue::State;

// What takes longer may never end, so it does not keep a spare thread from beginning something else.
constexpr Seconds long_work{5};
// No other item overtakes one that has waited so long.
constexpr Seconds long_wait{30};
constexpr std::size_t most_hanging = 16;  // beyond the spares

std::size_t with_spares(std::size_t threads) { return threads + 2 + threads / 8; }

// The greatest goes first. Among equals it is the one that arrived first.
struct Precedence {
  bool is_not_deferred = false;
  bool is_urgent = false;
  bool has_waited_long = false;
  bool is_loaded = false;      // its operator, in the lane that would take it
  bool is_unattended = false;  // no lane is judging its operator; one that is could take it next, with no loading

  friend auto operator<=>(const Precedence&, const Precedence&) = default;
};

}  // namespace

void AssignmentQueue::add(Assignment assignment) {
  estimate_of_all_ += assignment.estimate;
  const State state = assignment.submission.program ? State::ready : State::unbuilt;
  // What a runner takes of a GPU's memory can be told only where no other does.
  const bool limits_device_memory = assignment.rules.contest->limits.device_memory != Bytes{};
  const Need need = limits_device_memory ? Need::whole_device : Need::lane;
  items_.push_back({.assignment = std::move(assignment), .state = state, .need = need});
}

void AssignmentQueue::set_state(Item& item, State state, const Device* device) {
  item.state = state;
  item.since = Clock::now();
  item.device = device;
  item.progress = 0;
}

void AssignmentQueue::remove(const Item& item) {
  estimate_of_done_ += item.assignment.estimate;
  items_.erase(std::ranges::find(items_, &item, [](const Item& each) { return &each; }));
}

std::list<Item> AssignmentQueue::take_all() { return std::exchange(items_, {}); }

std::size_t AssignmentQueue::threads_for(std::size_t at_work) { return with_spares(at_work) + most_hanging; }

// Beyond the spares, more begin only one at a time, and only while all that have begun seem to hang at their start.
bool AssignmentQueue::has_room(State state, const Device* device, std::size_t allowed, std::size_t most) const {
  std::size_t begun = 0;
  std::size_t young = 0;
  bool is_any_under_way = false;
  for (const Item& item : items_) {
    if (item.state != state || item.device != device) continue;
    ++begun;
    if (item.age() < long_work) ++young;
    is_any_under_way |= item.progress > 0;
  }
  if (begun < with_spares(most)) return young < allowed;
  return young == 0 && !is_any_under_way && count_of(available_memory()) > count_of(total_memory()) / 2;
}

std::size_t AssignmentQueue::judging_on(const Device& device) const {
  return static_cast<std::size_t>(std::ranges::count(items_, &device, &Item::device));
}

Item* AssignmentQueue::next_to_build(std::size_t most_at_once) {
  if (!has_room(State::building, nullptr, most_at_once, most_at_once)) return nullptr;
  Item* first = nullptr;
  for (Item& item : items_) {
    if (item.state != State::unbuilt) continue;
    if (item.assignment.is_urgent) return &item;
    if (first == nullptr) first = &item;
  }
  return first;
}

// Whether nothing more is to begin there, for the sake of an item that must be alone. Others do not wait
// with it for a judging that may hang, until that must have passed its limit.
bool AssignmentQueue::is_being_cleared(const Device& device) const {
  const std::string model = device.model();
  const bool has_long_work = std::ranges::any_of(
      items_, [&](const Item& item) { return item.device == &device && item.age() > long_work; });
  return std::ranges::any_of(items_, [&](const Item& item) {
    if (!item.must_be_alone()) return false;
    if (item.device == &device) return true;
    if (item.state != State::ready || item.assignment.model != model) return false;
    return !has_long_work || item.age() > item.assignment.rules.contest->limits.compile_time;
  });
}

Item* AssignmentQueue::next_to_judge(const Offer& offer) {
  const bool is_free = judging_on(offer.device) == 0;
  if (!is_free && is_being_cleared(offer.device)) return nullptr;
  if (!has_room(State::judging, &offer.device, offer.limit.usual(), offer.limit.highest())) return nullptr;

  const std::string model = offer.device.model();
  std::set<std::string> lacking_reference;  // operators whose reference has yet to be measured
  std::set<std::string> attended;           // and those that a lane is judging
  for (const Item& item : items_) {
    if (item.state == State::judging) attended.insert(item.operator_name);
    if (options_.build_first && (item.state == State::unbuilt || item.state == State::building)) return nullptr;
    if (item.is_reference && item.assignment.model == model) lacking_reference.insert(item.operator_name);
  }

  Item* next = nullptr;
  Precedence of_next;
  for (Item& item : items_) {
    const Assignment& assignment = item.assignment;
    if (assignment.model != model) continue;
    if (options_.in_order) return item.state == State::ready ? &item : nullptr;
    if (item.state != State::ready || (!item.is_reference && lacking_reference.contains(item.operator_name)))
      continue;
    if (item.must_be_alone() && is_free) return &item;
    // One that is deferred waits for another's claim, which may be a lane's of this very device.
    if (!is_free && (item.must_be_alone() || item.is_deferred)) continue;
    Precedence precedence{.is_not_deferred = !item.is_deferred, .is_urgent = assignment.is_urgent};
    if (options_.groups_by_operator) {
      precedence.has_waited_long = item.age() > long_wait;
      precedence.is_loaded = item.operator_name == offer.loaded_operator;
      precedence.is_unattended = !attended.contains(item.operator_name);
    }
    if (next == nullptr || precedence > of_next) {
      next = &item;
      of_next = precedence;
    }
  }
  return next;
}

double AssignmentQueue::share_built() const {
  const auto unbuilt = std::ranges::count_if(items_, [](const Item& item) { return item.state < State::ready; });
  return 1 - static_cast<double>(unbuilt) / static_cast<double>(items_.size());
}

double AssignmentQueue::share_judged() const {
  Seconds done = estimate_of_done_;
  for (const Item& item : items_) done += item.progress * item.assignment.estimate;
  return done / estimate_of_all_;
}

void AssignmentQueue::forget_estimates() {
  estimate_of_all_ = Seconds{0};
  estimate_of_done_ = Seconds{0};
}

}  // namespace opjudge
