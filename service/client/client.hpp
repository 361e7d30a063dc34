// Calls a contest's service for one team.
#pragma once

#include "base/document.hpp"
#include "harness/judge/observer.hpp"
#include "service/uploads/upload.hpp"

namespace opjudge::service {

// A request that fails on the way is tried again for a while, which never counts twice. The service's refusals are
// thrown as InputError, and its absence as Unavailable.
class Client {
 public:
  Client(std::string url, std::string token, Observer& observer);

  // The route is under /api/v1/.
  Document get(const std::string& route);
  Document post(const Upload& upload);

 private:
  Document call(const std::string& route, const Upload* upload);

  std::string url_, token_;
  Observer& observer_;
  bool has_answered_ = false;
};

// One for each of the files that is an entry, with what it includes or imports, and with the other files. Throws
// InputError.
std::vector<Upload> uploads_of(const std::vector<fs::path>& files, const Strings& operators,
                               const std::string& operator_name, Bytes limit);

}  // namespace opjudge::service
