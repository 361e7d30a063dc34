// How judging keeps its user informed. As it is, it hears nothing.
#pragma once

#include <functional>
#include <string>

#include "harness/languages/language.hpp"
#include "scoring/record/record_reader.hpp"

namespace opjudge {

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void progress(double /*fraction*/, const std::string& /*doing*/) {}
  virtual void built(const Program& /*program*/) {}
  virtual void finished(const Judging& /*judging*/) {}
  virtual void note(const std::string& /*text*/) {}
  virtual void warn(const std::string& /*text*/) {}
};

// Passes on the progress of a step that is part of something larger, and nothing else.
class ProgressObserver final : public Observer {
 public:
  using Listener = std::function<void(double fraction, const std::string& doing)>;

  explicit ProgressObserver(Listener listener) : listener_(std::move(listener)) {}
  void progress(double fraction, const std::string& doing) override { listener_(fraction, doing); }

 private:
  Listener listener_;
};

}  // namespace opjudge
