// A child process, started from an argument vector and never left running.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace opjudge {

struct Command {
  Strings arguments;             // the first is the program's path
  Strings environment;           // NAME=value; nothing else is inherited
  fs::path folder;               // empty for the parent's
  std::vector<int> descriptors;  // become 1, 2, 3, ...; standard input is empty
};

struct Ending {
  bool signalled = false;
  int code = 0;  // the exit status, or the signal

  static Ending of(int wait_status);
  bool clean() const { return !signalled && code == 0; }
  std::string describe() const;  // "exited with status 1", "was killed by SIGSEGV (...)"
};

// It leads a process group of its own, all of which dies with this object.
class Process {
 public:
  virtual ~Process() = default;

  virtual pid_t id() const = 0;
  virtual std::optional<Ending> wait_for(Seconds limit) = 0;
  virtual Ending kill() noexcept = 0;
};

class Child final : public Process {
 public:
  explicit Child(const Command& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() override { kill(); }

  pid_t id() const override { return id_; }
  std::optional<Ending> wait_for(Seconds limit) override;
  Ending kill() noexcept override;

 private:
  pid_t id_ = -1;
  std::optional<Ending> ending_;
};

// Both ends are closed on exec. A pipe's first end is for reading.
std::pair<Descriptor, Descriptor> make_pipe();
std::pair<Descriptor, Descriptor> make_socket_pair(int type);

// NAME=value for each of the variables that is set here.
Strings inherited_variables(const Strings& names);
Strings whole_environment();
// Each of `more` takes the place of a variable of its name.
Strings with_variables(Strings variables, const Strings& more);

// Empty if it is not on the PATH.
fs::path find_program(const std::string& name);

// For a child to call first, so that not even SIGKILL of its parent leaves it behind.
void die_with_parent();

}  // namespace opjudge
