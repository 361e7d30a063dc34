// One device, with all that judging on it needs from the machine: its compilers, its referee and the time.
#pragma once

#include <functional>
#include <memory>

#include "base/time_source.hpp"
#include "harness/judge/referee_link.hpp"
#include "harness/languages/cpp/operator_parts.hpp"

namespace opjudge {

// Any thread may call the const functions at any time. The others are for one thread at a time.
class Device {
 public:
  virtual ~Device() = default;

  virtual const Backend& backend() const = 0;
  virtual const DeviceFacts& facts() const = 0;
  virtual const std::vector<DeviceFacts>& all_devices() const = 0;  // of its back end, by number
  virtual const std::string& timing() const = 0;                    // how calls are timed on it
  virtual const TimeSource& time() const = 0;

  virtual CompilerFacts compiler(const Language& language) const = 0;
  virtual Program build(const Language& language, const Sources& sources, const BuildRequest& request) const = 0;
  virtual Sources reference_source(const Operator& op) const = 0;
  virtual std::string checks_digest(const Operator& op) const = 0;
  // Compiles an organizer's own operator when it is first asked for.
  virtual OperatorParts parts_of(const Operator& op) const = 0;

  // A further way to the same device, with a referee of its own, for judging side by side. Null if there is none.
  virtual std::unique_ptr<Device> another() const { return nullptr; }
  // Gives back the memory that it holds between jobs.
  virtual void free_memory() {}

  // Throws Unavailable unless a runner can work beside the referee.
  virtual void require_sharing() = 0;
  virtual std::vector<Diagnostic> sources_of_noise() = 0;
  // A referee that fails gives `judge_error`, and is replaced.
  virtual Outcome sweep(const Job& job, const ProgressListener& listener) = 0;
  virtual AlternationResult alternate(const Alternation& pair, const ProgressListener& listener) = 0;

  // Each model of device has boards of its own.
  std::string model() const { return printable(facts().name); }
  Target target() const { return {&backend(), facts().architecture}; }
};

// Throws UnusableBackend.
using DeviceOpener = std::function<std::unique_ptr<Device>(const Backend& backend, int number)>;

}  // namespace opjudge
