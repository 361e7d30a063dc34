// The precompiled header for the bindings of PyTorch's extensions. It is made from opjudge's own source alone, and
// entries can only read it.
#pragma once

#include "harness/languages/language.hpp"

namespace opjudge {

// Its folder, which is made at the first need. Empty if those sources build no extension, if it cannot be made, or
// while another thread is making it.
// `launch` imports a file, and `key` changes with the interpreter and the compiler. Any thread may call it.
fs::path precompiled_headers_for(const Sources& sources, const BuildRequest& request, Launch launch,
                                 const std::string& key);

}  // namespace opjudge
