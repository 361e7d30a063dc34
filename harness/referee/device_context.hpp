// What a referee keeps from one job to the next.
#pragma once

#include <optional>

#include "harness/referee/floor.hpp"

namespace opjudge {

struct DeviceContext {
  DeviceFacts facts;
  CacheEvictor evictor;
  std::optional<Floor> floor;  // measured when first needed, which is when no compiler is running

  Floor& measured_floor() { return floor ? *floor : floor.emplace(facts, evictor); }
};

}  // namespace opjudge
