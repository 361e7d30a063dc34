// The service's SQLite database, in the folder service/ of a results folder.
#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "base/files.hpp"
#include "base/text.hpp"

struct sqlite3;

namespace opjudge::service {

inline fs::path service_folder(const fs::path& results) { return results / "service"; }

// Any thread may use it, and several processes may have it open. A change is on the disk when its call returns.
class Database {
 public:
  // Makes it if need be, readable by its owner alone.
  explicit Database(const fs::path& results);
  static bool exists_in(const fs::path& results);

  // One statement, with a value for each `?`. Returns its rows.
  std::vector<Strings> execute(const std::string& statement, const Strings& values = {});
  // All of the work's changes are made, or none.
  void transaction(const std::function<void()>& work);

  std::string setting(const std::string& name);  // empty if it was never set
  void set(const std::string& name, const std::string& value);

 private:
  [[noreturn]] void fail() const;
  void create_tables();

  fs::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::recursive_mutex mutex_;
};

}  // namespace opjudge::service
