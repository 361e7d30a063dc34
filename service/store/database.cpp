// The service's SQLite database.
#include "service/store/database.hpp"

#include <sqlite3.h>

#include "base/errors.hpp"
#include "base/file_lock.hpp"
#include "harness/results/results.hpp"
#include "service/store/migration.hpp"

namespace opjudge::service {
namespace {

constexpr const char* tables = R"(
  BEGIN IMMEDIATE;
  CREATE TABLE teams (folded_name TEXT PRIMARY KEY, name TEXT NOT NULL, token_sha256 TEXT UNIQUE,
                      is_organizer INTEGER NOT NULL, added_at TEXT NOT NULL, details TEXT NOT NULL);
  CREATE TABLE people (place INTEGER PRIMARY KEY, columns TEXT NOT NULL, memberships TEXT NOT NULL);
  PRAGMA user_version = 2;
  COMMIT;)";

constexpr const char* from_version_1 = R"(
  BEGIN IMMEDIATE;
  DROP TABLE submissions;
  DROP TABLE files;
  DROP TABLE judgings;
  DROP TABLE settings;
  CREATE TABLE people (place INTEGER PRIMARY KEY, columns TEXT NOT NULL, memberships TEXT NOT NULL);
  PRAGMA user_version = 2;
  COMMIT;
  VACUUM;)";

}  // namespace

Descriptor lock_against_another_service(const fs::path& results) {
  Descriptor lock = lock_file(service_folder(results) / "serving.lock", false);
  // The children of one that was killed a moment ago may still have the lock.
  for (int tries = 0; !lock && tries < 20; ++tries) {
    system_time().sleep(Seconds{0.05});
    lock = lock_file(service_folder(results) / "serving.lock", false);
  }
  if (!lock) throw InputError(results.string() + " is being served by another opjudge; stop that one first");
  return lock;
}

Database::Database(const fs::path& results)
    : file_(service_database(results)), connection_(nullptr, sqlite3_close) {
  fs::create_directories(file_.parent_path());
  fs::permissions(file_.parent_path(), fs::perms::owner_all);
  const Descriptor turn = lock_file(file_.parent_path() / "opening.lock");
  sqlite3* opened = nullptr;
  const int status = sqlite3_open(file_.c_str(), &opened);
  connection_.reset(opened);
  if (status != SQLITE_OK) fail();
  sqlite3_busy_timeout(opened, 10'000);
  execute("PRAGMA synchronous = FULL");
  bring_up_to_date(results);
}

bool Database::exists_in(const fs::path& results) { return fs::exists(service_database(results)); }

// Version 1 had a write-ahead log, which needs shared memory and so is not safe on a cluster's file system.
void Database::bring_up_to_date(const fs::path& results) {
  const std::string version = execute("PRAGMA user_version").at(0).at(0);
  if (version == "2") return;
  if (version != "0" && version != "1")
    throw InputError(file_.string() + " was written by a later release of opjudge");
  const Descriptor sole_use = lock_against_another_service(results);
  if (version == "1") copy_uploads_into_record(*this, results);
  execute("PRAGMA journal_mode = DELETE");
  const char* statements = version == "1" ? from_version_1 : tables;
  if (sqlite3_exec(connection_.get(), statements, nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

void Database::fail() const { throw std::runtime_error(file_.string() + ": " + sqlite3_errmsg(connection_.get())); }

std::vector<Strings> Database::execute(const std::string& statement, const Strings& values) {
  const std::scoped_lock lock(mutex_);
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), statement.c_str(), -1, &prepared, nullptr) != SQLITE_OK) fail();
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, sqlite3_finalize);
  int place = 0;
  for (const std::string& value : values) {
    if (sqlite3_bind_text64(prepared, ++place, value.data(), value.size(), nullptr, SQLITE_UTF8) != SQLITE_OK)
      fail();
  }
  std::vector<Strings> rows;
  for (int status = 0; (status = sqlite3_step(prepared)) != SQLITE_DONE;) {
    if (status != SQLITE_ROW) fail();
    Strings& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(prepared); ++column) {
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(prepared, column));
      row.emplace_back(text != nullptr ? text : "",
                       static_cast<std::size_t>(sqlite3_column_bytes(prepared, column)));
    }
  }
  return rows;
}

void Database::transaction(const std::function<void()>& work) {
  const std::scoped_lock lock(mutex_);
  if (sqlite3_get_autocommit(connection_.get()) == 0) return work();  // as part of an outer one
  execute("BEGIN IMMEDIATE");
  try {
    work();
    execute("COMMIT");
  } catch (...) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);  // a full disk has done so already
    throw;
  }
}

}  // namespace opjudge::service
