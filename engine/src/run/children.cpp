#include "run/children.hpp"

#include "run/deadlines.hpp"

namespace strata::detail::inline run {
namespace {

bool only_waits(const Instance& session, std::int64_t now) {
  const Node& node = *session.node;
  const Extras* const extras = session.extras;
  return node.is_plain && !node.has_polled && !node.watches_time && session.wake > now &&
         session.program->modified_members.empty() &&
         (extras == nullptr || (extras->external.empty() && extras->internal.empty()));
}

}  // namespace

void let_sleep(Run& run, Child& child) {
  if (run.chart().invokes[child.invoke].autoforward && !child.ended) return;
  Children& children = run.instance->extras->children;
  if (!child.is_running_chart()) return children.put_to_sleep(child, never, false);
  const Instance& session = child.session->instance;
  const Node& node = *session.node;
  if (only_waits(session, run.instance->now))
    children.put_to_sleep(child, next_due(session, run.instance->now),
                          !node.step_hooks.empty() || !node.update_hooks.empty());
}

}  // namespace strata::detail::inline run
