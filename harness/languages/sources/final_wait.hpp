// Takes the cudaDeviceSynchronize() off the end of a problem's C function, where LeetGPU's starters have one.
#pragma once

#include <string>

namespace opjudge {

// The runner waits for the GPU itself. A call that has waited already would be timed until the host has come back
// from it, which takes tens of microseconds. Lines and columns stay as they are.
std::string without_final_wait(std::string text);

}  // namespace opjudge
