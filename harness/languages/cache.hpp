// Keeps the cache of compiled objects within its size.
#pragma once

#include "base/files.hpp"
#include "base/quantity.hpp"

namespace opjudge::cache {

using FileClock = fs::file_time_type::clock;

// $OPJUDGE_CACHE_LIMIT, or 5 GiB. Throws InputError.
Bytes limit();

Bytes size();

// Until release(), no process removes what is written or marked as used from now on.
void hold();

// False if the file is not there.
bool mark_as_used(const fs::path& file);

// Gives up the hold on all that was last used before then, and keeps the cache within its limit. It takes at most a
// tenth of the time, however often it is called.
void release_before(FileClock::time_point time);

// Gives up all of the hold, and keeps the cache within its limit.
void release();

// Removes what has been unused the longest. False if it is still larger, since the rest is held.
bool trim_to(Bytes most);

}  // namespace opjudge::cache
