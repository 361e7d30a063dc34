// What is due, in an order that is fair.
#include "harness/queue/due_queue.hpp"

#include <algorithm>
#include <array>

namespace opjudge {
namespace {

constexpr std::array all_counts{&DueQueue::Counts::waiting, &DueQueue::Counts::running, &DueQueue::Counts::given_up,
                                &DueQueue::Counts::rejudgings};

Clock::time_point after_a_pause_of(Seconds pause) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(pause);
}

}  // namespace

void DueQueue::Teams::recount(TeamQueue& team) {
  Counts own;
  team.new_uploads = 0;
  with_new_uploads.erase(&team);
  for (const Item& item : team.items) {
    if (item.due.is_new_upload) with_new_uploads.insert(&team);
    if (item.state == State::waiting) ++own.waiting;
    if (item.state == State::waiting && item.due.is_new_upload) ++team.new_uploads;
    if (item.state == State::running || item.state == State::ended) ++own.running;
    if (item.state == State::given_up) ++own.given_up;
    if (item.state != State::given_up && !item.due.is_new_upload && !item.due.is_reference()) ++own.rejudgings;
  }
  for (const auto count : all_counts) counts.*count = counts.*count - team.counts.*count + own.*count;
  team.counts = own;
}

std::vector<DueQueue::TeamQueue*> DueQueue::Teams::with_work(bool new_uploads) {
  if (new_uploads) return {with_new_uploads.begin(), with_new_uploads.end()};
  std::vector<TeamQueue*> found;
  for (auto& [name, team] : by_name) {
    if (team.counts.waiting + team.counts.given_up > team.new_uploads) found.push_back(&team);
  }
  return found;
}

void DueQueue::replace(const HistoryKey& history, std::vector<DueJudging> due) {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, std::vector<DueJudging>> by_backend;
  for (DueJudging& one : due) by_backend[one.backend].push_back(std::move(one));
  for (const auto& [backend, list] : by_backend) backends_[backend].by_name[history.entry.team];
  for (auto& [backend, teams] : backends_) {
    const auto team = teams.by_name.find(history.entry.team);
    if (team == teams.by_name.end()) continue;
    replace_in(team->second, history, std::move(by_backend[backend]));
    teams.recount(team->second);
    if (team->second.items.empty()) teams.by_name.erase(team);
  }
}

void DueQueue::replace_in(TeamQueue& team, const HistoryKey& history, std::vector<DueJudging> due) {
  if (team.items.empty()) team.joined = ++ticks_;
  std::map<std::pair<std::string, std::string>, Item> earlier;  // by id and model
  std::erase_if(team.items, [&](const Item& item) {
    if (item.due.history() != history) return false;
    earlier.emplace(std::pair(item.due.id, item.due.model), item);
    return true;
  });
  for (DueJudging& one : due) {
    auto known = earlier.extract({one.id, one.model});
    Item& item = team.items.emplace_back(known ? std::move(known.mapped()) : Item{});
    if (item.state == State::running) continue;
    item.due = std::move(one);
    if (item.state == State::ended) requeue(item);
  }
  for (auto& [key, item] : earlier) {
    if (item.state == State::running) team.items.push_back(std::move(item));
  }
  // Stable, so the others stay in the order in which their history has them.
  team.items.sort([](const Item& a, const Item& b) {
    if (a.due.is_new_upload != b.due.is_new_upload) return a.due.is_new_upload;
    return a.due.is_new_upload && a.due.submission.upload < b.due.submission.upload;
  });
}

// It has been tried, and is still due. This is the one policy for retries.
void DueQueue::requeue(Item& item) const {
  using Outcome = EndedTry::Outcome;
  constexpr Seconds first_pause{0.25};
  constexpr Seconds longest_pause{10};
  item.state = State::waiting;
  item.progress = 0;
  if (item.last_outcome == Outcome::machine_failed && rest_) {
    item.not_before = after_a_pause_of(std::min(first_pause * ++item.machine_failures, longest_pause));
    return;
  }
  const bool is_due_anew = item.due.why == Why::doubted || item.due.why == Why::asked_for;
  if (item.last_outcome == Outcome::done && is_due_anew) return;
  ++item.tries_made;
  if (item.last_outcome != Outcome::done) item.not_before = after_a_pause_of(first_pause * item.tries_made);
  if (item.last_outcome != Outcome::hopeless && item.tries_made < tries_) return;
  item.state = State::given_up;
  item.not_before = rest_ ? after_a_pause_of(*rest_) : Clock::time_point::max();
}

DueQueue::Item* DueQueue::find(const DueJudging& due) {
  auto& teams = backends_[due.backend].by_name;
  const auto team = teams.find(due.submission.team);
  if (team == teams.end()) return nullptr;
  const auto found = std::ranges::find_if(team->second.items, [&](const Item& item) {
    return item.due.id == due.id && item.due.model == due.model && item.state == State::running;
  });
  return found != team->second.items.end() ? &*found : nullptr;
}

void DueQueue::note_progress(const DueJudging& due, double progress) {
  const std::scoped_lock lock(mutex_);
  if (Item* item = find(due)) item->progress = progress;
}

void DueQueue::end(const EndedTry& ended_try) {
  const std::scoped_lock lock(mutex_);
  Item* item = find(ended_try.due);
  if (item == nullptr) return;
  item->state = State::ended;
  item->last_outcome = ended_try.outcome;
}

void DueQueue::forget_failures(const std::string& team) {
  const std::scoped_lock lock(mutex_);
  for (auto& [backend, teams] : backends_) {
    auto [first, last] =
        team.empty() ? std::pair(teams.by_name.begin(), teams.by_name.end()) : teams.by_name.equal_range(team);
    for (; first != last; ++first) {
      for (Item& item : first->second.items) {
        if (item.state == State::given_up) item.state = State::waiting;
        item.tries_made = 0;
        item.not_before = {};
      }
      teams.recount(first->second);
    }
  }
}

void DueQueue::offer(JudgingSlots& slots) {
  const std::scoped_lock lock(mutex_);
  for (auto& [backend, teams] : backends_) {
    for (const bool new_uploads : {true, false}) offer_in_turns(backend, teams, new_uploads, slots);
  }
}

void DueQueue::offer_in_turns(const std::string& backend, Teams& teams, bool new_uploads, JudgingSlots& slots) {
  if (!slots.has_room(backend, new_uploads)) return;
  const auto is_later = [](const TeamQueue* a, const TeamQueue* b) {
    return std::pair(a->counts.running, a->turn()) > std::pair(b->counts.running, b->turn());
  };
  std::vector<TeamQueue*> heap = teams.with_work(new_uploads);
  std::ranges::make_heap(heap, is_later);
  while (!heap.empty() && slots.has_room(backend, new_uploads)) {
    std::ranges::pop_heap(heap, is_later);
    if (offer_next_of(*heap.back(), teams, new_uploads, slots)) {
      std::ranges::push_heap(heap, is_later);
    } else {
      heap.pop_back();
    }
  }
}

// Apart from new uploads, a history has one judging under way on a model, since each changes what else is due.
bool DueQueue::offer_next_of(TeamQueue& team, Teams& teams, bool new_uploads, JudgingSlots& slots) {
  const auto board_of = [](const Item& item) { return std::pair(item.due.history(), item.due.model); };
  std::set<std::pair<HistoryKey, std::string>> busy;
  for (const Item& item : team.items) {
    if (item.state == State::running) busy.insert(board_of(item));
  }
  for (Item& item : team.items) {
    if (item.due.is_new_upload != new_uploads || item.state == State::running) continue;
    if (item.state == State::given_up && item.not_before > Clock::now()) continue;
    if (!new_uploads && !busy.insert(board_of(item)).second) continue;
    if (item.not_before > Clock::now()) continue;
    if (const auto references = teams.by_name.find(std::string(reference_team));
        references != teams.by_name.end()) {
      for (Item& reference : references->second.items) {
        if (&reference != &item && reference.state == State::waiting && reference.not_before <= Clock::now() &&
            reference.due.id == item.due.submission.operator_name && reference.due.model == item.due.model)
          offer_item(reference, references->second, teams, slots);
      }
    }
    if (offer_item(item, team, teams, slots)) return true;
  }
  return false;
}

bool DueQueue::offer_item(Item& item, TeamQueue& team, Teams& teams, JudgingSlots& slots) {
  item.due.tries = item.tries_made;
  if (!slots.take(item.due, team.counts.running)) return false;
  item.state = State::running;
  team.last_turn = ++ticks_;
  teams.recount(team);
  return true;
}

// `index` counts the team's own that wait before it and are of its kind.
std::size_t DueQueue::position_in(const Teams& teams, const TeamQueue& own, bool is_new_upload, std::size_t index) {
  const std::size_t round = own.counts.running + index;
  std::size_t ahead = index;
  const auto add_those_of = [&](const TeamQueue& team) {
    const std::size_t turns_before = round + (team.turn() < own.turn() ? 1 : 0);
    const std::size_t waiting = is_new_upload ? team.new_uploads : team.counts.waiting - team.new_uploads;
    if (&team != &own && turns_before > team.counts.running)
      ahead += std::min(waiting, turns_before - team.counts.running);
  };
  if (is_new_upload) {
    for (const TeamQueue* team : teams.with_new_uploads) add_those_of(*team);
  } else {
    for (const auto& [name, team] : teams.by_name) {
      ahead += team.new_uploads;
      if (name != reference_team) add_those_of(team);
    }
  }
  return ahead + 1;
}

std::optional<QueuePosition> DueQueue::position_of(const std::string& team, const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  std::optional<QueuePosition> found;
  for (const auto& [backend, teams] : backends_) {
    const auto own = teams.by_name.find(team);
    if (own == teams.by_name.end()) continue;
    std::map<bool, std::size_t> waiting_before;  // by whether they are new uploads
    for (const Item& item : own->second.items) {
      if (item.state == State::given_up) continue;
      if (item.due.id == id && item.state != State::waiting) return QueuePosition{true, 0, item.progress};
      if (item.state != State::waiting) continue;
      const std::size_t index = waiting_before[item.due.is_new_upload]++;
      if (item.due.id == id && !found)
        found = {false, position_in(teams, own->second, item.due.is_new_upload, index)};
    }
  }
  return found;
}

std::size_t DueQueue::position_of_next(const std::string& team, const std::string& backend) const {
  const std::scoped_lock lock(mutex_);
  const auto teams = backends_.find(backend);
  if (teams == backends_.end()) return 1;
  const auto known = teams->second.by_name.find(team);
  const TeamQueue newcomer{.joined = ticks_ + 1};
  const TeamQueue& own = known != teams->second.by_name.end() ? known->second : newcomer;
  return position_in(teams->second, own, true, own.new_uploads);
}

std::vector<DueQueue::Listed> DueQueue::list() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Listed> listed;
  for (const auto& [backend, teams] : backends_) {
    std::map<std::tuple<bool, std::size_t, std::pair<std::uint64_t, std::uint64_t>>, const Item*> waiting;
    for (const auto& [name, team] : teams.by_name) {
      std::map<bool, std::size_t> waiting_before;
      for (const Item& item : team.items) {
        if (name == reference_team || item.state == State::given_up) continue;
        if (item.state != State::waiting) {
          listed.push_back({item.due.id, name, {true, 0, item.progress}});
          continue;
        }
        const std::size_t round = team.counts.running + waiting_before[item.due.is_new_upload]++;
        waiting[{!item.due.is_new_upload, round, team.turn()}] = &item;
      }
    }
    std::size_t position = 0;
    for (const auto& [order, item] : waiting)
      listed.push_back({item->due.id, item->due.submission.team, {false, ++position}});
  }
  std::ranges::stable_partition(listed, [](const Listed& one) { return one.place.is_running; });
  return listed;
}

DueQueue::Counts DueQueue::counts() const {
  const std::scoped_lock lock(mutex_);
  Counts all;
  for (const auto& [backend, teams] : backends_) {
    for (const auto count : all_counts) all.*count += teams.counts.*count;
  }
  return all;
}

}  // namespace opjudge
