// The instances of a language that runs in the user's Python.
#pragma once

#include <map>
#include <mutex>
#include <string>

namespace opjudge {

// There is one for each interpreter, and it lasts as long as the program.
template <class Kind>
const Kind& language_in(const std::string& interpreter) {
  static std::mutex mutex;
  static std::map<std::string, Kind> languages;
  const std::scoped_lock lock(mutex);
  return languages.try_emplace(interpreter, interpreter).first->second;
}

}  // namespace opjudge
