// How a long job keeps its user informed.
#pragma once

#include <string>

#include "scoring/entry.hpp"

namespace opjudge {

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void progress(double fraction, const std::string& doing) = 0;
  virtual void finished(const Entry& entry) = 0;
  virtual void note(const std::string& text) = 0;
  virtual void warn(const std::string& text) = 0;
};

}  // namespace opjudge
