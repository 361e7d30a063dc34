// The toolkit's programs that look at a submission. They are confined with it.
#pragma once

#include "harness/languages/cpp/toolchain.hpp"

namespace opjudge {

// On the PATH, or beside the compiler. Empty if it is absent.
fs::path find_tool(const std::string& name, const Toolchain& toolchain);

// Makes the runner start under that command. Throws Unavailable if the limits ask for confinement, and this machine
// cannot confine a tool.
void put_under_tool(Launch& launch, const Strings& command, const Toolchain& toolchain, const Limits& limits);

// What a tool prints about one file, whose path is its last argument. Empty if it fails.
std::string read_with_tool(Strings command, const fs::path& file, const Toolchain& toolchain);

}  // namespace opjudge
