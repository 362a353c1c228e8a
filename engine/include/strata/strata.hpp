// Strata, a statechart engine for games: load a chart, bind it to C++, run machines.
#pragma once

#include "strata/bindings.hpp"
#include "strata/crowd.hpp"
#include "strata/load.hpp"
#include "strata/machine.hpp"
#include "strata/observer.hpp"
#include "strata/reload.hpp"
#include "strata/snapshot.hpp"
