// The leaderboard as the service shows it. It is made again only when it is asked for and has changed.
#pragma once

#include "service/judging/service_state.hpp"

namespace opjudge::service {

struct BoardTexts {
  std::string json;
  std::string page;
  std::string tag;  // for ETag
};

// Any thread may use it.
class PublicBoard {
 public:
  // An organizer's board is never frozen.
  PublicBoard(ServiceState& state, bool for_organizer) : state_(state), for_organizer_(for_organizer) {}

  std::shared_ptr<const BoardTexts> current();

 private:
  struct Origin {
    const ContestVersion* version = nullptr;
    std::string freeze;
    std::uint64_t record_changes = 0;
    fs::file_time_type published_at;  // by any process

    bool operator==(const Origin&) const = default;
  };

  ServiceState& state_;
  bool for_organizer_;
  std::mutex mutex_;
  Origin origin_;
  Clock::time_point good_until_;
  std::shared_ptr<const BoardTexts> texts_;
};

// The timestamp at which the public board stands still. Empty before then, and once the freeze is lifted.
std::string frozen_at(ServiceState& state);
// Throws Refusal unless the board is frozen. A freeze at another time is a new one.
void lift_freeze(ServiceState& state);

}  // namespace opjudge::service
