// What a back end supplies to both its referee and its runner. Each of those programs links exactly one back end.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "base/errors.hpp"
#include "base/shared_page.hpp"
#include "harness/backends/cue.hpp"
#include "harness/backends/facts.hpp"
#include "harness/sandbox/policy.hpp"

namespace opjudge::device {

// The device reported an error, such as an illegal address in a kernel.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The devices that this process may use. Throws Unavailable.
std::vector<DeviceFacts> list();
// Makes one of them this process's.
void select(std::size_t number);
// Makes the chosen device ready for work, which is the slow part.
void open();
// Why a second process cannot use the device beside this one; empty if it can.
std::string obstacle_to_sharing();

// Adds the files that opening and using the device takes.
void allow_device_files(Policy& policy);

bool has_own_memory();
Bytes free_memory();
void synchronize();
// Within the device's memory. It waits for the end.
void copy(void* to, const void* from, std::size_t bytes);
// Takes the last error that did not harm the device, such as a refused launch; empty if there is none.
std::string take_last_error();

// Times a call with all the work that it starts on the device, on whatever stream.
class ContextFence {
 public:
  ContextFence();
  ContextFence(const ContextFence&) = delete;
  ContextFence& operator=(const ContextFence&) = delete;
  ~ContextFence();

  static std::string method();
  // From now on a referee gives the head start, and clocked calls keep in step with it through this page.
  void signal_completion_on(const SharedPage& page);
  // Of a bare call it returns 0.
  Microseconds time(const std::function<void()>& call, const Cue& cue);
  // A fence that is told of all steps of each call can signal the end at the last one, before the call returns.
  void note_step(HostStep step);
  // Where that would cost a call more than it saves, the fence has the telling paused.
  void pause_steps_with(const std::function<void(bool is_paused)>& pause);
  void pause_steps(bool is_paused);
  // The call that bare calls are calibrated with. It does nothing on a back end that has none.
  static void queue_idle_kernel(std::chrono::nanoseconds duration);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// `exact` is not shared either, and is not a byte longer than asked for, so that a sanitizer knows its end.
enum class Sharing : unsigned char { none, exact, read_only, writable };

// Device memory with nothing mapped on either side of it.
struct Mapping {
  std::shared_ptr<std::byte> memory;
  std::size_t size = 0;
  Descriptor descriptor;  // lets another process import it
};

Mapping create_mapping(std::size_t at_least, Sharing sharing);
Mapping import_mapping(const Descriptor& descriptor, std::size_t size, Sharing sharing);

// Selects a device by its number or identity, and returns its number. Throws Unavailable.
inline std::size_t choose(const std::vector<DeviceFacts>& devices, const std::string& which) {
  for (std::size_t number = 0; number < devices.size(); ++number) {
    if (which != std::to_string(number) && which != devices[number].identity) continue;
    select(number);
    return number;
  }
  throw Unavailable("there is no device " + which + "; this machine shows " + std::to_string(devices.size()));
}

}  // namespace opjudge::device
