// The service's SQLite database of teams and tokens, in the folder service/ of a results folder.
#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

struct sqlite3;

namespace opjudge::service {

// Held for as long as a folder is served. Throws InputError if it is.
Descriptor lock_against_another_service(const fs::path& results);

// Any thread may use it, and several processes may have it open. A change is on the disk when its call returns.
class Database {
 public:
  // Makes it if need be, readable by its owner alone. One of an earlier release is migrated.
  explicit Database(const fs::path& results);
  static bool exists_in(const fs::path& results);

  // One statement, with a value for each `?`. Returns its rows.
  std::vector<Strings> execute(const std::string& statement, const Strings& values = {});
  // All of the work's changes are made, or none.
  void transaction(const std::function<void()>& work);

 private:
  [[noreturn]] void fail() const;
  void bring_up_to_date(const fs::path& results);

  fs::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::recursive_mutex mutex_;
};

}  // namespace opjudge::service
