// A crowd's step and update, with the loops turned inside out: each guard is tested, and each hook
// called, for a whole group of members at once.
#pragma once

#include "crowd/crowd_call.hpp"

namespace strata::detail::inline crowd {

/// One chunk's share of a step, whose clock has been set, or of an update.
Outcome step_chunk(CrowdCall& call, Chunk& chunk, Duration dt);
Outcome update_chunk(CrowdCall& call, Chunk& chunk, Duration dt);

}  // namespace strata::detail::inline crowd
