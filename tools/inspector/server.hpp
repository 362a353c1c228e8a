// The inspector's web server.
#pragma once

#include <functional>
#include <memory>

#include "inspector/session.hpp"

namespace strata::inspector {

/// Serves the page on 127.0.0.1 until the process ends. Port 0 stands for any that is free, and
/// `listening` is told which it is. Returns only if the port cannot be had.
void serve(Session& session, std::shared_ptr<const ScriptEngine> scripts, int port,
           const std::function<void(int port)>& listening);

}  // namespace strata::inspector
