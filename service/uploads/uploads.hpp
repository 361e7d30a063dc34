// Lists the record's uploads, so that the service can find and count them without reading the record.
#pragma once

#include <deque>
#include <mutex>
#include <unordered_map>

#include "harness/results/contest_folder.hpp"

namespace opjudge::service {

struct UploadKey {
  std::size_t number = 0;
  std::string id;
  EntryKey entry;
  std::string submitted_at;
  bool is_test = false;
};

// Each of these that is not empty must match.
struct UploadFilter {
  std::string id;
  std::string number;
  std::string team;
  std::string operator_name;
  std::size_t most = std::numeric_limits<std::size_t>::max();  // of the latest
};

// What admission needs of one team. It is for one thread at a time.
struct TeamUploads {
  std::mutex mutex;
  std::vector<const UploadKey*> all;                                // in order of arrival
  std::vector<const UploadKey*> unfinished;                         // as far as is known
  std::map<std::string, std::string> last_order;                    // by operator: see SubmissionRecord::follow
  std::map<std::pair<std::string, bool>, SubmissionRecord> latest;  // by operator, and whether it is a test
};

// Any thread may use it.
class Uploads {
 public:
  explicit Uploads(const ContestFolder& folder);

  // In order of arrival.
  std::vector<UploadKey> find(const UploadFilter& filter) const;

  TeamUploads& of_team(const std::string& team);
  std::size_t take_number();
  // Once it is in the record. The caller has the team's lock.
  void add(const SubmissionRecord& upload, bool is_test);

 private:
  mutable std::mutex mutex_;
  std::deque<UploadKey> keys_;
  std::multimap<std::size_t, const UploadKey*> by_number_;  // two folders that were merged have numbers in common
  std::unordered_map<std::string_view, const UploadKey*> by_id_;
  std::map<std::string, TeamUploads> teams_;
  std::size_t last_number_ = 0;
};

}  // namespace opjudge::service
