// The leaderboard as the service shows it.
#include "service/web/public_board.hpp"

#include <nlohmann/json.hpp>

#include "base/sha256.hpp"
#include "harness/organize/results.hpp"
#include "scoring/reports/reports.hpp"
#include "service/web/http.hpp"

namespace opjudge::service {
namespace {

constexpr const char* lifted_setting = "lifted freeze";

}  // namespace

std::string frozen_at(ServiceState& state) {
  const std::string& freeze = state.contest.current().contest.participation.freeze;
  return freeze <= system_time().timestamp() && state.database.setting(lifted_setting) != freeze ? freeze : "";
}

void lift_freeze(ServiceState& state) {
  const std::string freeze = frozen_at(state);
  if (freeze.empty()) throw Refusal(Status::bad_request, "The board is not frozen.");
  state.database.set(lifted_setting, freeze);
  state.log.note("the freeze is lifted");
}

std::shared_ptr<const BoardTexts> PublicBoard::current() {
  const std::scoped_lock lock(mutex_);
  std::error_code absent;
  const Origin now{&state_.contest.current(), for_organizer_ ? "" : frozen_at(state_), state_.record_changes,
                   fs::last_write_time(state_.folder / "leaderboard.json", absent)};
  const Clock::time_point start = Clock::now();
  if (now == origin_ || (start < good_until_ && now.version == origin_.version && now.freeze == origin_.freeze))
    return texts_;

  const Record& record = *now.version->record;
  Leaderboard leaderboard =
      fit_to_publish(now.freeze.empty() ? read_leaderboard(record, record.rules(), state_.log)
                                        : read_frozen_leaderboard(record, record.rules(), now.freeze));
  leaderboard.frozen_at = now.freeze;
  BoardTexts texts{compact_json(to_document(leaderboard)), to_html(record.rules().contest, leaderboard)};
  texts.tag = "\"" + sha256_hex(texts.page).substr(0, 16) + "\"";
  texts_ = std::make_shared<const BoardTexts>(std::move(texts));
  origin_ = now;
  // A large board may lag, so that making it takes at most a tenth of the time.
  if (const auto cost = Clock::now() - start; cost > Seconds{0.1}) good_until_ = start + 10 * cost;
  return texts_;
}

}  // namespace opjudge::service
