// An activity's fields, for messages. They are apart from it because nvcc, which reads facts.hpp, warns of
// fields.hpp.
#pragma once

#include "base/fields.hpp"
#include "harness/backends/facts.hpp"

namespace opjudge {

constexpr auto fields_of(const Activity* /*record*/) {
  return std::tuple(
      Field{"kind", &Activity::kind}, Field{"name", &Activity::name}, Field{"start_us", &Activity::start_us},
      Field{"time_us", &Activity::time_us}, Field{"bytes", &Activity::bytes}, Field{"grid", &Activity::grid},
      Field{"block", &Activity::block}, Field{"own", &Activity::own}, Field{"registers", &Activity::registers});
}

}  // namespace opjudge
