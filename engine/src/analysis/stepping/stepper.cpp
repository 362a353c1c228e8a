#include "analysis/stepping/stepper.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"

namespace strata::detail::analysis::inline stepping {
namespace {

Index pop_front(std::vector<Index>& queue) {
  const Index first = queue.front();
  queue.erase(queue.begin());
  return first;
}

}  // namespace

bool leads_out_of(const ChartData& chart, const Transition& transition, Index state) {
  return std::any_of(transition.targets.begin(), transition.targets.end(),
                     [&](Index target) { return !is_within(chart, state, target); });
}

Stepper::Stepper(SearchContext& context, const Slice& slice, Viewpoint viewpoint,
                 HistoryPool& history, std::function<void()> at_checkpoint)
    : context_(context),
      slice_(slice),
      shape_(slice.shape),
      mode_(viewpoint.mode),
      history_(history),
      at_checkpoint_(std::move(at_checkpoint)),
      effects_(context, slice, viewpoint),
      coverage_(slice.shape) {}

World Stepper::unstarted() const {
  return {.configuration = std::vector(shape_.configuration_size, no_index), .starting = true};
}

bool Stepper::has_finished(const World& world) const {
  const Index top = shape_.lane_count > 1 ? world.configuration[1] : no_index;
  return top != no_index && shape_.states[top].kind == StateKind::final;
}

std::vector<Index> Stepper::descriptors(const World& world) const {
  std::vector<Index> events;
  for (const Index state : std::span(world.configuration).first(shape_.lane_count)) {
    if (state == no_index || (mode_ == Mode::counterexample && slice_.states[state] == no_index))
      continue;
    const State& source = shape_.states[state];
    for (Index index = source.first_transition; index < source.end_transition; ++index)
      events.insert(events.end(), shape_.transitions[index].events.begin(),
                    shape_.transitions[index].events.end());
  }
  std::sort(events.begin(), events.end());
  events.erase(std::unique(events.begin(), events.end()), events.end());
  return events;
}

bool Stepper::can_arrive(const World& world, Index event) const {
  if (context_.usage.sendable[event]) return true;
  const auto states = context_.usage.finishers.find(event);
  return states != context_.usage.finishers.end() &&
         std::any_of(states->second.begin(), states->second.end(), [&](Index state) {
           return slice_.may_be_active(context_.chart, world.configuration, state);
         });
}

FactSet Stepper::violation(Index invariant) {
  const Term holds = effects_.condition(context_.chart.invariants[invariant].holds);
  return context_.facts.split(world_->facts, holds).no;
}

bool Stepper::enabled(Index transition) {
  context_.budget.spend(8);
  const Index original = slice_.transitions[transition];
  if (original == no_index) return mode_ == Mode::reachability && choices_->flip();
  const Transition& tried = context_.chart.transitions[original];
  const bool holds = effects_.decide(effects_.condition(tried.guard));
  if (tried.repeats) effects_.restart_period(tried);
  coverage_.asked[transition] = true;
  return holds;
}

Index Stepper::draw(std::span<const Index> enabled) {
  return *std::find_if(enabled.begin(), enabled.end() - 1,
                       [&](Index /*transition*/) { return choices_->flip(); });
}

bool Stepper::advance(World& world, Choices& choices) {
  STRATA_ASSERT(world.configuration.size() == shape_.configuration_size);
  world_ = &world;
  choices_ = &choices;
  effects_.attach(world, choices);
  taken_.clear();
  context_.budget.spend(SearchBudget::step + world.configuration.size() / 2 + world.values.size() +
                        world.clocks.size() + world.internal_queue.size() / 4 +
                        4 * world.zone.alarms().size());

  if (world.configuration[0] == no_index) {
    start();
  } else if (world.arriving != no_index) {
    const Index event = world.current = std::exchange(world.arriving, no_index);
    const Duration buffer = context_.chart.events[event].buffer;
    forward(event);
    if (offer(event))
      world.stop(Clock::Kind::buffer, event);
    else if (mode_ == Mode::counterexample && buffer > Duration())
      world.start({Clock::Kind::buffer, event, no_index, buffer.nanoseconds()});
    if (mode_ == Mode::reachability || !context_.usage.reads_event_late) world.current = no_index;
  } else if (has_finished(world)) {
    world.internal_queue.clear();
    return false;
  } else if (!offer(no_index)) {
    return take_next_event();
  }
  return true;
}

// For reachability, the game may send any event once the machine rests. That covers the external
// queue, buffered events and most unpredictable ones, but the queue is followed too, to find loops.
bool Stepper::take_next_event() {
  World& world = *world_;
  Index event = no_index;
  if (!world.internal_queue.empty()) {
    const std::vector<Index>& unpredictable = slice_.unpredictable_events;
    const std::size_t pick = mode_ == Mode::reachability && !unpredictable.empty()
                                 ? choices_->pick(unpredictable.size() + 1)
                                 : 0;
    event = pick == 0 ? pop_front(world.internal_queue) : unpredictable[pick - 1];
  } else {
    at_checkpoint_();
    if (offer_buffered()) return true;
    if (world.external_queue.empty() || (mode_ == Mode::reachability && choices_->flip()))
      return false;
    event = pop_front(world.external_queue);
    forward(event);
  }
  world.current = no_index;
  offer(event);
  return true;
}

void Stepper::forward(Index event) {
  const std::vector<Invoke>& invokes = context_.chart.invokes;
  context_.budget.spend(invokes.size() / 4);
  for (Index index = 0; index < invokes.size(); ++index)
    if (invokes[index].autoforward &&
        slice_.may_be_active(context_.chart, world_->configuration, invokes[index].state))
      effects_.answer(context_.usage.answers(index, event));
}

bool Stepper::offer_buffered() {
  if (!std::exchange(world_->moved, false)) return false;
  for (const Clock& clock : std::vector(world_->clocks)) {
    if (clock.kind != Clock::Kind::buffer) continue;
    const Index current = std::exchange(world_->current, no_index);
    if (offer(clock.index)) {
      world_->stop(Clock::Kind::buffer, clock.index);
      return true;
    }
    world_->current = current;
  }
  return false;
}

void Stepper::start() {
  STRATA_ASSERT(world_->starting);
  for (const ActionList& actions : context_.chart.setup) effects_.run(actions);
  planned_ = world_->configuration;
  world_->configuration[0] = 0;
  perform(planner_.complete(shape_, planned_));
}

bool Stepper::offer(Index event) {
  std::size_t candidates = 0;
  for (const Index state : std::span(world_->configuration).first(shape_.lane_count))
    if (state != no_index)
      candidates += shape_.states[state].end_transition - shape_.states[state].first_transition;
  context_.budget.spend(candidates / 2);

  const std::span<const Index> selected =
      planner_.select(shape_, world_->configuration, event, *this);
  if (selected.empty()) return false;
  taken_.assign(selected.begin(), selected.end());
  planned_ = world_->configuration;
  for (const Index index : taken_) history_.recall(shape_.transitions[index], planned_, *choices_);
  perform(planner_.take(shape_, planned_, taken_));
  return true;
}

// The configuration changes a state at a time, since actions may ask In().
void Stepper::perform(const Microstep& step) {
  context_.budget.spend(2 * (step.exits.size() + step.entries.size()));
  for (const Index state : step.exits) exit(state, step);
  for (const Index transition : step.transitions) run_transition(transition);
  for (const Entry& entry : step.entries) enter(entry);
  world_->configuration = planned_;
  world_->moved |= mode_ == Mode::counterexample && context_.chart.buffers_events;
}

void Stepper::run_transition(Index transition) {
  if (transition == no_index || slice_.transitions[transition] == no_index) return;
  coverage_.fired[transition] = true;
  effects_.run(context_.chart.transitions[slice_.transitions[transition]].actions);
}

void Stepper::exit(Index state, const Microstep& step) {
  STRATA_ASSERT(world_->configuration[shape_.states[state].lane] == state);
  if (const Index original = slice_.states[state]; original != no_index) {
    for (const ActionList& actions : context_.chart.states[original].on_exit) effects_.run(actions);
    world_->stop(Clock::Kind::elapsed, original);
  }
  world_->configuration[shape_.states[state].lane] = no_index;
  history_.collect(state, planned_);

  const auto comes_straight_back = [&](Index index) {
    const Transition& transition = shape_.transitions[index];
    return !transition.targets.empty() && is_within(shape_, state, transition.source) &&
           !leads_out_of(shape_, transition, state);
  };
  if (!coverage_.left[state])
    coverage_.left[state] =
        std::none_of(step.transitions.begin(), step.transitions.end(), comes_straight_back);
}

void Stepper::enter(const Entry& entry) {
  const State& state = shape_.states[entry.state];
  world_->configuration[state.lane] = entry.state;
  coverage_.entered[entry.state] = true;
  history_.collect(entry.state, planned_);
  const Index original = slice_.states[entry.state];
  if (original == no_index) return;

  const ChartUsage& usage = context_.usage;
  // The times that a history resumes may be any, as are those of clocks that did not just start.
  const bool starts_clocks = entry.resumed_by == no_index || mode_ == Mode::counterexample;
  if (starts_clocks && usage.elapsed_marks.contains(original))
    world_->start({Clock::Kind::elapsed, original});
  for (const ActionList& actions : context_.chart.states[original].on_entry)
    if (starts_clocks || arm_in(actions) == nullptr) effects_.run(actions);
  for (const Index invoke : context_.chart.states[original].invokes)
    effects_.answer(usage.answers(invoke));
  if (entry.by_default) run_transition(state.initial);
  run_transition(entry.history_default);
  if (state.kind != StateKind::final || state.parent == 0) return;
  const Index parent = slice_.states[state.parent];
  effects_.raise(usage.done_events[parent]);
  Index completed = parent;
  for (Index level = 0; level < entry.completed_parallels; ++level) {
    completed = context_.chart.states[completed].parent;
    effects_.raise(usage.done_events[completed]);
  }
}

}  // namespace strata::detail::analysis::inline stepping
