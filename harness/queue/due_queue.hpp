// What is due, in an order that is fair. New uploads go before all else. Among them, and among the rest, every
// team's first goes before any team's second, and the team that has waited longest for a turn is first. The record
// has all that it takes to make it again.
#pragma once

#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "base/quantity.hpp"
#include "harness/queue/due_judging.hpp"

namespace opjudge {

// How a try at a judging has ended.
struct EndedTry {
  enum class Outcome : unsigned char {
    done,            // or it was no longer due
    judge_failed,    // which counts towards most_tries
    machine_failed,  // which is waited out
    hopeless,        // more tries now would fail too
  };

  DueJudging due;
  Outcome outcome = Outcome::done;
  std::exception_ptr error;  // null unless one was thrown
};

// Takes judgings off the queue. It is called under the queue's lock, so it only decides.
class JudgingSlots {
 public:
  virtual ~JudgingSlots() = default;

  virtual bool has_room(const std::string& backend, bool for_new_upload) const = 0;
  virtual bool take(const DueJudging& due, std::size_t running_of_team) = 0;
};

struct QueuePosition {
  bool is_running = false;
  std::size_t position = 0;  // from 1; 0 while it runs
  double progress = 0;       // of the measuring, which follows compiling
};

// Any thread may use it. Each back end has an order of its own.
class DueQueue {
 public:
  // After so many tries, a judging rests for `rest`, or with none, for good.
  DueQueue(int tries, std::optional<Seconds> rest) : tries_(tries), rest_(rest) {}

  // In place of what was due in that history. Those that are running stay.
  void replace(const HistoryKey& history, std::vector<DueJudging> due);
  // An operator's reference is offered just before the first of its teams.
  void offer(JudgingSlots& slots);
  void note_progress(const DueJudging& due, double progress);
  // Its history must be replaced next.
  void end(const EndedTry& ended_try);
  // Gives all of a team's judgings, or with no name all teams', their tries back.
  void forget_failures(const std::string& team = "");

  // Empty if the submission is not in the queue, or has been given up.
  std::optional<QueuePosition> position_of(const std::string& team, const std::string& id) const;
  // Where an upload of that team's would be if it were added now.
  std::size_t position_of_next(const std::string& team, const std::string& backend) const;

  struct Listed {
    std::string id;
    std::string team;
    QueuePosition place;
  };
  // Without the references and what has been given up. The running ones are first.
  std::vector<Listed> list() const;

  struct Counts {
    std::size_t waiting = 0;
    std::size_t running = 0;
    std::size_t given_up = 0;
    std::size_t rejudgings = 0;  // of those that wait or run, the teams' that are no new uploads
  };
  Counts counts() const;

 private:
  enum class State : unsigned char { waiting, running, ended, given_up };

  struct Item {
    DueJudging due;
    State state = State::waiting;
    EndedTry::Outcome last_outcome = EndedTry::Outcome::done;
    int tries_made = 0;
    int machine_failures = 0;
    Clock::time_point not_before;
    double progress = 0;
  };
  struct TeamQueue {
    std::list<Item> items;
    Counts counts;
    std::size_t new_uploads = 0;  // among those that wait
    std::uint64_t last_turn = 0;
    std::uint64_t joined = 0;

    auto turn() const { return std::pair(last_turn, joined); }
  };
  // One back end's. The last two spare an upload a look at all the teams that are being judged again.
  struct Teams {
    std::map<std::string, TeamQueue> by_name;
    std::set<TeamQueue*> with_new_uploads;
    Counts counts;

    void recount(TeamQueue& team);
    std::vector<TeamQueue*> with_work(bool new_uploads);
  };

  void replace_in(TeamQueue& team, const HistoryKey& history, std::vector<DueJudging> due);
  void requeue(Item& item) const;
  Item* find(const DueJudging& due);
  void offer_in_turns(const std::string& backend, Teams& teams, bool new_uploads, JudgingSlots& slots);
  bool offer_next_of(TeamQueue& team, Teams& teams, bool new_uploads, JudgingSlots& slots);
  bool offer_item(Item& item, TeamQueue& team, Teams& teams, JudgingSlots& slots);
  static std::size_t position_in(const Teams& teams, const TeamQueue& own, bool is_new_upload, std::size_t index);

  const int tries_;
  const std::optional<Seconds> rest_;
  mutable std::mutex mutex_;
  std::map<std::string, Teams> backends_;
  std::uint64_t ticks_ = 0;
};

}  // namespace opjudge
