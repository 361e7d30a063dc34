// The process from which Python's runners are forked, so that PyTorch is imported once.
#pragma once

#include <map>
#include <string>

#include "harness/backends/backend.hpp"
#include "harness/languages/python/interpreter.hpp"

namespace opjudge {

struct ForkServer {
  std::string obstacle;  // why there is none, and the remedy; empty if there is one
  std::string address;
  Strings environment;                                // that its runners are to have, beyond a C++ runner's
  std::map<std::string, std::string> torch_versions;  // the members of torch.version that are set

  // As `obstacle`, also where its PyTorch cannot use that back end's devices.
  std::string obstacle_for(const Backend& backend) const;
};

// Starts it unless it is running, and waits until it is ready. It ends with this process. With `interpret`,
// Triton's kernels run in its interpreter. Any thread may call it.
ForkServer fork_server_of(const Interpreter& interpreter, bool interpret);

// Has that server import the parts of PyTorch that many entries come to need, and does not wait for it. No runner
// starts during the second that this takes.
void import_more_ahead(const Interpreter& interpreter);

// The C++ library that this program has loaded. An interpreter that is to load opjudge's code needs one as new.
std::string own_libstdcxx();

}  // namespace opjudge
