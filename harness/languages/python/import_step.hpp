// Python's build: imports a submission once, confined and with no device, so that what it compiles on import does
// not take the device's time.
#pragma once

#include "harness/languages/language.hpp"

namespace opjudge {

struct Imported {
  Status status;
  std::string log;
  fs::path folder;  // the submission's files with all that the import wrote, if it is accepted
};

// `launch` is a runner's, but for its folder. What an equal `key` has given before comes from the cache. Throws
// InputError if the submission has no constant of a name that the request sets.
Imported import_once(const Sources& sources, const BuildRequest& request, Launch launch, const std::string& key);

// By their text.
bool may_build_extension(const Sources& sources);

}  // namespace opjudge
