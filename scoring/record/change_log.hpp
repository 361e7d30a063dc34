// Tells a running service which histories have changed, whichever process or machine has changed them, so that it
// need not read the whole folder for each verdict. The log is DIR/.changes, and exists only in a folder that is
// served.
#pragma once

#include <set>
#include <string>

#include "base/files.hpp"

namespace opjudge {

// Names a team's history of one operator.
struct EntryKey {
  std::string team;
  std::string operator_name;

  friend auto operator<=>(const EntryKey&, const EntryKey&) = default;
};

// Empties the log, or makes it.
void start_change_log(const fs::path& results);

// Once the change is on the disk. Neither throws, since the change has been made whatever becomes of the note.
// A key with no names is for a change that is in no history.
void note_change(const fs::path& results, const EntryKey& entry);
void note_change_of_all(const fs::path& results);

struct Changes {
  bool all = false;
  std::set<EntryKey> entries;
};

class ChangeReader {
 public:
  explicit ChangeReader(fs::path results) : results_(std::move(results)) {}

  // Since the last call. At the first, all has changed.
  Changes take();

 private:
  fs::path results_;
  bool has_read_ = false;
  std::uintmax_t offset_ = 0;
};

}  // namespace opjudge
