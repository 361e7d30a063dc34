// The leaderboard as the service shows it.
#include "service/contest/public_board.hpp"

#include <nlohmann/json.hpp>

#include "base/sha256.hpp"
#include "harness/results/public_view.hpp"
#include "scoring/reports/reports.hpp"
#include "service/contest/views.hpp"

namespace opjudge::service {

namespace {

BoardTexts texts_of(const Leaderboard& leaderboard, const std::string& contest) {
  BoardTexts texts{compact_json(to_document(leaderboard)), to_html(contest, leaderboard)};
  texts.tag = "\"" + sha256_hex(texts.page).substr(0, 16) + "\"";
  return texts;
}

}  // namespace

BoardTexts texts_for_viewer(const BoardTexts& anonymous, const std::string& contest, const std::string& viewer) {
  Leaderboard leaderboard = anonymous.with_names.value();
  hide_names(leaderboard, viewer);
  return texts_of(leaderboard, contest);
}

Leaderboard PublicBoard::rank(const ContestFolder& folder, const std::string& now) const {
  if (for_organizer_)
    return fit_to_publish(rank_standing(folder.standing(), folder.path(), folder.rules(), service_.log()));
  const auto read = [&](const std::string& until) { return folder.standing(until); };
  return public_leaderboard(folder.path(), folder.rules(), now, read, service_.log());
}

std::shared_ptr<const BoardTexts> PublicBoard::current() {
  const std::scoped_lock lock(mutex_);
  const FolderPointer folder = service_.folder();
  const std::string now = service_.time().timestamp();
  const ContestTimes& times = folder->rules().times;
  const std::pair unopened_and_freeze{unopened_operators(folder->rules(), now),
                                      frozen_at(folder->path(), times, now)};
  const Changes changes = changes_.take();
  is_behind_ |= changes.all || !changes.entries.empty();
  const Clock::time_point start = Clock::now();
  const bool is_same_view = folder_.lock() == folder && unopened_and_freeze == unopened_and_freeze_;
  if (is_same_view && (!is_behind_ || start < good_until_)) return texts_;

  Leaderboard leaderboard = rank(*folder, now);
  std::optional<Leaderboard> with_names;
  if (!for_organizer_ && folder->rules().board == BoardAccess::anonymous) {
    with_names = leaderboard;
    hide_names(leaderboard, "");
  }
  BoardTexts texts = texts_of(leaderboard, folder->rules().contest);
  texts.with_names = std::move(with_names);
  texts_ = std::make_shared<const BoardTexts>(std::move(texts));
  folder_ = folder;
  unopened_and_freeze_ = unopened_and_freeze;
  is_behind_ = false;
  // A large board may lag, so that following the verdicts takes at most a tenth of the time.
  const auto cost = Clock::now() - start;
  good_until_ = is_same_view && cost > Seconds{0.1} ? start + 10 * cost : start;
  return texts_;
}

}  // namespace opjudge::service
