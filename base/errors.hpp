// The failures that are not verdicts. Any exception other than InputError is the judge's or the machine's fault.
#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>

namespace opjudge {

// Bad usage or a bad input file: exit status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A back end that this machine cannot run.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The device has too little free memory.
class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] inline void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

}  // namespace opjudge
