// Keeps the cache of compiled objects within its size.
#pragma once

#include "base/files.hpp"
#include "base/quantity.hpp"

namespace opjudge::cache {

// $OPJUDGE_CACHE_LIMIT, or 5 GiB. Throws InputError.
Bytes limit();
Bytes size();

// From now until release(), no process takes anything out of the cache.
void hold();
// Then removes what has been unused the longest, if the cache is too large and nobody else holds it.
void release();

// False, with nothing removed, if another process holds it.
bool trim_to(Bytes most);

}  // namespace opjudge::cache
