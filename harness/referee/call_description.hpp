// Tells a Python runner the types and shapes of a call's buffers, as JSON.
#pragma once

#include <opjudge/task.hpp>
#include <string>
#include <vector>

namespace opjudge {

std::string describe_call(const std::vector<Buffer>& buffers);

// A call in which every size is another number, so that the runner can see which sizes the shapes give. `subject`
// is any case of the task.
std::string describe_sample_call(const Task& task, Case subject);

}  // namespace opjudge
