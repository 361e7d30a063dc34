// How the runner calls a submission. Buffers count in the order of the plan, parameters in that of operator.yaml.
#include <opjudge/adapter.hpp>

OPJUDGE_VARIANT(f32, (float), run(call.in<float>(0), call.out<float>(1), call.parameter(0)))
