// What a referee keeps from one job to the next.
#pragma once

#include <optional>

#include "harness/referee/bare_calibration.hpp"
#include "harness/referee/floor.hpp"
#include "harness/referee/turns.hpp"

namespace opjudge {

struct DeviceContext {
  DeviceFacts facts;
  Turns& turns;
  CacheEvictor evictor;
  std::optional<Floor> floor;  // measured when first needed
  BareCalibration bare_calibration;

  Floor& measured_floor() {
    turns.take_alone();
    return floor ? *floor : floor.emplace(facts, evictor);
  }
};

}  // namespace opjudge
