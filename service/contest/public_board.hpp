// The leaderboard as the service shows it. It is made again only when it is asked for and has changed.
#pragma once

#include "service/contest/service.hpp"

namespace opjudge::service {

struct BoardTexts {
  std::string json;
  std::string page;
  std::string tag;                        // for ETag
  std::optional<Leaderboard> with_names;  // only where the texts hide them
};

// Of an anonymous board, with that team's own name shown.
BoardTexts texts_for_viewer(const BoardTexts& anonymous, const std::string& contest, const std::string& viewer);

// Any thread may use it.
class PublicBoard {
 public:
  // An organizer's board is never frozen, and is there before the contest opens.
  PublicBoard(Service& service, bool for_organizer)
      : service_(service), for_organizer_(for_organizer), changes_(service.folder()->path()) {}

  std::shared_ptr<const BoardTexts> current();

 private:
  Leaderboard rank(const ContestFolder& folder, const std::string& now) const;

  Service& service_;
  const bool for_organizer_;
  std::mutex mutex_;
  ChangeReader changes_;
  std::shared_ptr<const BoardTexts> texts_;
  // What those were made under.
  std::weak_ptr<const ContestFolder> folder_;
  std::pair<Strings, std::string> unopened_and_freeze_;
  bool is_behind_ = true;
  Clock::time_point good_until_;
};

}  // namespace opjudge::service
