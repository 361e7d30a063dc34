// The function that a Python submission defines for a variant, as the operator's adapter calls the C++ method.
#pragma once

#include <string>
#include <vector>

#include "harness/tasks/operator.hpp"

namespace opjudge {

struct Signature {
  struct Argument {
    std::string kind;  // buffer, parameter, scalar or constant
    int index = 0;     // in the call
    std::string type;  // of a number: bool, int, float32 or float
    double value = 0;  // of a constant
  };

  std::string function;
  std::vector<Argument> arguments;
  std::string obstacle;  // why Python cannot take this variant; empty if it can
};

// `call` is as an adapter writes it: dot(call.in<float>(0), call.in<float>(1), call.out<float>(2),
// call.parameter(0))
Signature parse_signature(std::string_view call);

// From the adapter, which is preprocessed once. Any thread may call it.
Signature signature_of(const Operator& op, const std::string& variant);

}  // namespace opjudge
