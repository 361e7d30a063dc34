// Notices when other programs keep this process's threads from their cores.
#pragma once

#include <map>
#include <string>

#include "base/quantity.hpp"

namespace opjudge {

class ContentionWatch {
 public:
  ContentionWatch() : start_(read()) {}

  // Whether any thread has waited for a core for a good part of its time since. False where the system does not
  // say.
  bool host_was_busy() const;

 private:
  struct ThreadTimes {
    Seconds running{}, waiting{};
  };

  static std::map<std::string, ThreadTimes> read();

  std::map<std::string, ThreadTimes> start_;
};

}  // namespace opjudge
