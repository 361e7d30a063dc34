// Entries on disk: DIR/entries/<device>/<team>/<operator>.yaml.
#pragma once

#include <vector>

#include "base/files.hpp"
#include "scoring/entry.hpp"

namespace opjudge {

fs::path entry_path(const fs::path& results, const Entry& entry);
void write_entry(const fs::path& path, const Entry& entry);

// Throws InputError, with the line, for a damaged file.
Entry read_entry(const fs::path& path);

struct StoredEntries {
  std::vector<Entry> entries;
  Strings complaints;  // one for each damaged file
};
// Through an index in the folder, which spares parsing the files that have not changed and can be deleted at will.
StoredEntries read_entries(const fs::path& results, bool update_index = true);

}  // namespace opjudge
