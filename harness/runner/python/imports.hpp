// Changes what one loaded library calls.
#pragma once

#include <string_view>

namespace opjudge {

// `library` is a handle from dlopen. Every other library goes on calling the original.
void replace_import(void* library, std::string_view name, void* replacement);

}  // namespace opjudge
