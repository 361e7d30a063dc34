// The service's SQLite database.
#include "service/store/database.hpp"

#include <sqlite3.h>

#include "base/errors.hpp"
#include "base/file_lock.hpp"

namespace opjudge::service {
namespace {

constexpr const char* database_name = "service.db";

constexpr const char* tables = R"(
  BEGIN IMMEDIATE;
  CREATE TABLE teams (folded_name TEXT PRIMARY KEY, name TEXT NOT NULL, token_sha256 TEXT UNIQUE,
                      is_organizer INTEGER NOT NULL, added_at TEXT NOT NULL, details TEXT NOT NULL);
  CREATE TABLE submissions (number INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, team TEXT NOT NULL,
                            operator TEXT NOT NULL, submitted_at TEXT NOT NULL, ranked INTEGER NOT NULL,
                            content TEXT NOT NULL, record TEXT NOT NULL, verdict TEXT NOT NULL DEFAULT '',
                            reason TEXT NOT NULL DEFAULT '', speedup TEXT NOT NULL DEFAULT '',
                            judged_at TEXT NOT NULL DEFAULT '');
  CREATE INDEX submissions_of_team ON submissions (team, submitted_at);
  CREATE TABLE files (number INTEGER NOT NULL, path TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (number, path));
  CREATE TABLE judgings (number INTEGER PRIMARY KEY, entry TEXT NOT NULL, compile_log TEXT NOT NULL,
                         run_log TEXT NOT NULL);
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  PRAGMA user_version = 1;
  COMMIT;)";

}  // namespace

Database::Database(const fs::path& results)
    : file_(service_folder(results) / database_name), connection_(nullptr, sqlite3_close) {
  fs::create_directories(file_.parent_path());
  fs::permissions(file_.parent_path(), fs::perms::owner_all);
  const Descriptor turn = lock_file(file_.parent_path() / "opening.lock");
  sqlite3* opened = nullptr;
  const int status = sqlite3_open(file_.c_str(), &opened);
  connection_.reset(opened);
  if (status != SQLITE_OK) fail();
  sqlite3_busy_timeout(opened, 10'000);
  execute("PRAGMA journal_mode = WAL");
  execute("PRAGMA synchronous = FULL");
  create_tables();
}

bool Database::exists_in(const fs::path& results) { return fs::exists(service_folder(results) / database_name); }

void Database::create_tables() {
  const std::string version = execute("PRAGMA user_version").at(0).at(0);
  if (version == "0") {
    if (sqlite3_exec(connection_.get(), tables, nullptr, nullptr, nullptr) != SQLITE_OK) fail();
  } else if (version != "1") {
    throw InputError(file_.string() + " was written by a later release of opjudge");
  }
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

std::string Database::setting(const std::string& name) {
  const std::vector<Strings> rows = execute("SELECT value FROM settings WHERE name = ?", {name});
  return rows.empty() ? "" : rows[0][0];
}

void Database::set(const std::string& name, const std::string& value) {
  execute("REPLACE INTO settings VALUES (?, ?)", {name, value});
}

}  // namespace opjudge::service
