// How one entity tells another something.
#pragma once

#include <utility>
#include <vector>

#include "strata/message.hpp"

namespace platformer {

struct Letter {
  strata::Handle to;  // an index into the world's devices
  strata::Message message;
};

/// What a chart has sent with game:to waits here for the end of the tick.
using Outbox = std::vector<Letter>;

/// The router of anything that has an `outbox`.
template <class T>
void post(T& from, strata::Handle to, strata::Message message) {
  from.outbox.push_back({to, std::move(message)});
}

}  // namespace platformer
