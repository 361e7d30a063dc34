// Lists the record's uploads.
#include "service/uploads/uploads.hpp"

#include <charconv>
#include <ranges>

namespace opjudge::service {

Uploads::Uploads(const ContestFolder& folder) {
  for (const bool is_test : {false, true}) {
    folder.record_of(is_test).for_each_history([&](const StoredHistory& history) {
      if (history.submissions.empty()) return;
      TeamUploads& team = teams_[history.team];
      for (const SubmissionRecord& submission : history.submissions) {
        if (!submission.is_upload()) continue;
        add(submission, is_test);
        if (!history.judgings_of(submission).empty()) team.unfinished.pop_back();
      }
      std::string& last_order = team.last_order[history.operator_name];
      last_order = std::max(last_order, history.submissions.back().order());
    });
  }
  for (auto& [name, team] : teams_) std::ranges::sort(team.all, {}, &UploadKey::number);
}

TeamUploads& Uploads::of_team(const std::string& team) {
  const std::scoped_lock lock(mutex_);
  return teams_[team];
}

std::size_t Uploads::take_number() {
  const std::scoped_lock lock(mutex_);
  return ++last_number_;
}

void Uploads::add(const SubmissionRecord& upload, bool is_test) {
  const std::scoped_lock lock(mutex_);
  const UploadKey& key = keys_.emplace_back(
      UploadKey{upload.upload, upload.id(), {upload.team, upload.operator_name}, upload.submitted_at, is_test});
  by_number_.emplace(key.number, &key);
  by_id_.emplace(key.id, &key);
  last_number_ = std::max(last_number_, key.number);
  TeamUploads& team = teams_[upload.team];
  team.all.push_back(&key);
  team.unfinished.push_back(&key);
  team.latest[{upload.operator_name, is_test}] = upload;
  std::string& last_order = team.last_order[upload.operator_name];
  last_order = std::max(last_order, upload.order());
}

std::vector<UploadKey> Uploads::find(const UploadFilter& filter) const {
  const std::scoped_lock lock(mutex_);
  std::vector<UploadKey> found;
  const auto collect = [&](const auto& candidates) {
    for (const UploadKey* key : std::views::reverse(candidates)) {
      if (found.size() >= filter.most) break;
      if ((filter.team.empty() || filter.team == key->entry.team) &&
          (filter.operator_name.empty() || filter.operator_name == key->entry.operator_name))
        found.push_back(*key);
    }
  };
  if (!filter.id.empty()) {
    if (const auto one = by_id_.find(filter.id); one != by_id_.end()) collect(std::array{one->second});
  } else if (!filter.number.empty()) {
    std::size_t number = 0;
    const char* end = filter.number.data() + filter.number.size();
    const bool is_number = std::from_chars(filter.number.data(), end, number).ptr == end;
    if (const auto one = by_number_.find(number); is_number && one != by_number_.end())
      collect(std::array{one->second});
  } else if (!filter.team.empty()) {
    if (const auto team = teams_.find(filter.team); team != teams_.end()) collect(team->second.all);
  } else {
    collect(std::views::values(by_number_));
  }
  std::ranges::reverse(found);
  return found;
}

}  // namespace opjudge::service
