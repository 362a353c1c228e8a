#include "sim/device.hpp"

namespace platformer {

strata::Bindings<Device> device_bindings() {
  strata::Bindings<Device> bind;
  bind.variable("occupied", &Device::occupied).variable("solid", &Device::solid);
  bind.on_update("Open",
                 [](Device& gate, float dt) { gate.lift = approach(gate.lift, 1, 4 * dt); });
  bind.on_update("Shut",
                 [](Device& gate, float dt) { gate.lift = approach(gate.lift, 0, 12 * dt); });
  bind.router(post<Device>);
  return bind;
}

}  // namespace platformer
