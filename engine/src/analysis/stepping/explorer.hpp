// Follows one call from the game (a start, a step or an event) along every path that it can take,
// until the machine comes to rest or goes round a loop.
#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "analysis/stepping/stepper.hpp"

namespace strata::detail::analysis::inline stepping {

struct Loop {
  /// Those of one turn, by their numbers in the whole chart, from the first in the document.
  std::vector<Index> transitions;
  /// Once begun, it goes on whatever the game's inputs are.
  bool certain = false;
};

/// Remembers the worlds that it has been through, and does not follow one twice.
class Explorer {
 public:
  class Listener {
   public:
    virtual void on_rest(World& world) = 0;
    virtual void on_loop(const World& world, const Loop& loop) = 0;

   protected:
    ~Listener() = default;
  };

  Explorer(SearchContext& context, const Slice& slice, Stepper& stepper, Listener& listener)
      : context_(context),
        slice_(slice),
        stepper_(stepper),
        listener_(listener),
        firings_(slice.transitions.size()) {}

  /// False if it took more microsteps than that, or the budget ran out. What it had finished with
  /// stays done, so it is quicker to try again.
  bool explore(const World& from, std::size_t most_microsteps = ~std::size_t{0});
  /// Notes that a step in which no time passes was explored from here. That starts from no
  /// knowledge of the inputs, so it covers every later world that differs from `settled` only by
  /// knowing more.
  void cover(const World& settled) { stepped_.insert(settled.hash()); }

 private:
  struct Frame {
    World world;
    Choices choices;
    std::vector<Index> taken;  // to get here
    Hash hash = 0;
    bool chosen = false;  // the path to here was one of several
    bool exhausted = false;
  };

  void follow();
  bool repeats(const Frame& frame) const;
  bool is_covered(const World& world);
  void report_loop(std::size_t first);
  void pop();
  void abandon();

  SearchContext& context_;
  const Slice& slice_;
  Stepper& stepper_;
  Listener& listener_;
  std::deque<Frame> frames_;  // the path is the first `depth_`; the next is being worked out
  std::size_t depth_ = 0;
  std::vector<Index> firings_;                  // by transition, along the path
  std::unordered_map<Hash, std::size_t> seen_;  // a world's depth on the path, or else 0
  std::unordered_set<Hash> stepped_;
  World scratch_;
};

}  // namespace strata::detail::analysis::inline stepping
