// A device of this machine.
#pragma once

#include <map>
#include <mutex>

#include "harness/judge/device.hpp"

namespace opjudge {

class LocalDevice final : public Device {
 public:
  // Throws UnusableBackend if the device or its C++ compiler is missing.
  LocalDevice(const Backend& backend, int number);

  const Backend& backend() const override { return referee_.backend(); }
  const DeviceFacts& facts() const override { return referee_.facts(); }
  const std::vector<DeviceFacts>& all_devices() const override { return referee_.all_devices(); }
  const std::string& timing() const override { return referee_.timing(); }
  const TimeSource& time() const override { return system_time(); }

  CompilerFacts compiler(const Language& language) const override { return language.compiler(target()); }
  Program build(const Language& language, const Sources& sources, const BuildRequest& request) const override {
    return language.build(sources, request);
  }
  Sources reference_source(const Operator& op) const override;
  std::string checks_digest(const Operator& op) const override;
  OperatorParts parts_of(const Operator& op) const override;

  std::unique_ptr<Device> another() const override;
  void free_memory() override { referee_.end(); }
  void require_sharing() override;
  std::vector<Diagnostic> sources_of_noise() override { return referee_.request<Noise>(Noise{}).sources; }
  Outcome sweep(const Job& job, const ProgressListener& listener) override { return referee_.judge(job, listener); }
  AlternationResult alternate(const Alternation& pair, const ProgressListener& listener) override {
    return referee_.request<AlternationResult>(pair, pair.sides[0], listener);
  }

  // For the tools that look inside a call.
  RefereeLink& referee() { return referee_; }
  const Toolchain& toolchain() const { return toolchain_; }
  int number() const { return number_; }

 private:
  LocalDevice(RefereeLink referee, int number, const Toolchain& toolchain)
      : referee_(std::move(referee)), number_(number), toolchain_(toolchain) {}

  RefereeLink referee_;
  int number_;
  const Toolchain& toolchain_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, OperatorParts> parts_;
};

inline std::unique_ptr<Device> open_local_device(const Backend& backend, int number) {
  return std::make_unique<LocalDevice>(backend, number);
}

}  // namespace opjudge
