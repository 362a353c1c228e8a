// A pressure plate or a gate. One set of bindings serves plate.scxml and gate.scxml.
#pragma once

#include <cstdint>

#include "sim/grid.hpp"
#include "sim/letter.hpp"
#include "strata/bindings.hpp"

namespace platformer {

struct Device {
  enum class Kind : std::uint8_t { plate, gate };

  Kind kind = Kind::plate;
  Box area;
  bool occupied = false;  // by the hero
  bool solid = false;
  float lift = 0;  // how far a gate is drawn open, from 0 to 1
  Outbox outbox;
};

strata::Bindings<Device> device_bindings();

}  // namespace platformer
