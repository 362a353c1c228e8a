// The way through the planner.
#include "machine/dispatch.hpp"

#include <algorithm>

#include "code/evaluator.hpp"
#include "code/variables.hpp"
#include "machine/calls.hpp"
#include "planner/legality.hpp"
#include "run/children.hpp"
#include "run/explanation.hpp"

namespace strata::detail::inline machine {
namespace {

constexpr std::size_t entries_hashed_per_microstep = 8;

// Splits guards into questions. It repeats the answers that the cache got, and then asks for more.
class LiveOracle final : public Oracle {
 public:
  LiveOracle(const Frame& asked, bool none_is_due, Explanation* explanation)
      : run_(asked.run),
        replies_(run_.scratch().replies),
        explanation_(explanation),
        none_is_due_(none_is_due) {
    replies_.clear();
    const Answer* answer = &asked.answer;
    for (const Fork* fork = asked.fork; fork != nullptr; fork = fork->parent)
      replies_.push_back({fork->question, *std::exchange(answer, &fork->from_parent)});
    std::reverse(replies_.begin(), replies_.end());
  }

  bool enabled(Index transition) override {
    const Transition& tried = run_.chart().transitions[transition];
    if (none_is_due_ && waits_for_timer(run_.chart(), tried)) return false;
    last_ = nullptr;
    const Answer answer = decide(tried.guard);
    if (explanation_ != nullptr && !run_.halted())
      explanation_->guard_answered(transition, answer, last_);
    return answer == Answer::yes;
  }

  Index draw(std::span<const Index> enabled) override {
    const auto winner = std::find_if(enabled.begin(), enabled.end(), [&](Index transition) {
      const std::string& weight = run_.chart().transitions[transition].weight;
      return reply(run_.program().code.find(&weight)) != Answer::no;
    });
    STRATA_ASSERT(winner != enabled.end());
    if (explanation_ != nullptr && !run_.halted()) explanation_->drawn(enabled, *winner);
    return *winner;
  }

  bool handles(Index state) override {
    const LinkedState& linked = run_.program().states[state];
    if (linked.hooks_of(HookKind::handle).empty()) return false;
    if (reply(run_.program().code.find(&linked)) != Answer::yes) return false;
    if (explanation_ != nullptr) explanation_->handled(state);
    handled = true;
    return true;
  }

  void preempted(Index loser, Index winner) override {
    if (explanation_ != nullptr) explanation_->preempted(loser, winner);
  }

  bool handled = false;

 private:
  Answer decide(const Expr& condition) {
    if (condition.op == Op::logical_not) {
      const Answer answer = decide(condition.operands[0]);
      return answer == Answer::failed ? answer : static_cast<Answer>(answer == Answer::no);
    }
    if (condition.op == Op::logical_and || condition.op == Op::logical_or) {
      const Answer undecided = condition.op == Op::logical_and ? Answer::yes : Answer::no;
      for (const Expr& operand : condition.operands)
        if (const Answer answer = decide(operand); answer != undecided) return answer;
      return undecided;
    }
    last_ = &condition;
    const CodeBook& code = run_.program().code;
    const Instruction* const question =
        explanation_ != nullptr ? code.find_explained(condition) : code.find(&condition);
    // The configuration settles these, so the cache need not ask them.
    if (condition.op == Op::in || condition.op == Op::constant) return ask(run_, question);
    return reply(question);
  }

  Answer reply(const Instruction* question) {
    if (asked_ == replies_.size()) replies_.push_back({question, ask(run_, question)});
    return replies_[asked_++].answer;
  }

  Run& run_;
  std::pmr::vector<Reply>& replies_;
  Explanation* explanation_;
  bool none_is_due_;
  const Expr* last_ = nullptr;
  std::size_t asked_ = 0;
};

// Asks the planner, without asking again what the cache has asked.
const Plan* plan_afresh(const Frame& asked, Index event) {
  Run& run = asked.run;
  const ProgramData& program = run.program();
  const Node& from = *run.instance->node;
  STRATA_ASSERT(from.status == MachineStatus::running);
  Scratch& scratch = run.scratch();
  std::optional<Explanation> explanation;
  if (is_observed(*run.instance)) explanation.emplace(run);

  Edge& edge = from.edge(event, *run.instance);
  LiveOracle oracle(asked, from.interned() && &edge == from.eventless.data(),
                    explanation ? &*explanation : nullptr);
  const std::span<const Index> selected =
      scratch.planner.select(*program.chart, configuration_of(*run.instance), event, oracle,
                             program.lanes_with(HookKind::handle));
  if (run.halted()) return nullptr;
  run.budget.spend(std::ssize(scratch.replies) + run.chart().lane_count / items_per_work);
  if (explanation) explanation->report(event, selected);

  const Plan* plan = nullptr;
  if (!selected.empty() || oracle.handled) {
    const Configuration next = uncache(*run.instance);
    plan = &make_plan(run, scratch.planner.take(*program.chart, next, selected), next);
  }
  if (from.interned() && (plan == nullptr || plan->next->interned()))
    program.cache->remember(edge, scratch.replies, plan);
  return plan;
}

}  // namespace

const Plan& make_plan(Run& run, const Microstep& step, ConstConfiguration next) {
  STRATA_ASSERT(is_legal(run.chart(), next));
  Scratch& scratch = run.scratch();
  scratch.route = {step.exits, step.transitions, step.entries};
  scratch.plan = make_calls(run.program(), step, is_watched(*run.instance), scratch.calls);
  scratch.plan.next = node_for(*run.instance, next);
  scratch.plan.route = &scratch.route;
  return scratch.plan;
}

// A lookup reads the whole configuration, so a large one tries a full cache only now and then.
const Node* node_for(Instance& instance, ConstConfiguration configuration) {
  PlanCache& cache = *instance.program->cache;
  std::size_t& wait = instance.extras->rejoin_wait;
  if (is_observed(instance) || (wait > 0 && --wait > 0)) return cache.uncached;
  if (const Node* node = cache.intern(configuration)) return node;
  wait = configuration.size() / entries_hashed_per_microstep;
  return cache.uncached;
}

Configuration uncache(Instance& instance) {
  auto& configuration = extras_of(instance).configuration;
  if (instance.node->interned()) {
    configuration.assign(instance.node->configuration.begin(), instance.node->configuration.end());
    instance.node = instance.program->cache->uncached;
  }
  return configuration;
}

const Plan* microstep_slowly(Frame& frame, Index event, const Decision* decision) {
  decision = decide_further(frame, decision);
  if (frame.run.halted() || is_at(decision, DecisionKind::idle)) return nullptr;
  const Plan* const plan =
      decision == nullptr ? plan_afresh(frame, event) : &static_cast<const Leaf*>(decision)->plan;
  if (plan != nullptr) execute(frame.run, *plan);
  return plan;
}

const Plan& plan_start(Run& run) {
  STRATA_ASSERT(run.instance->node->status != MachineStatus::running);
  PlanCache& cache = *run.program().cache;
  const Decision* const known = cache.start.load(std::memory_order_acquire);
  if (known != nullptr && !is_observed(*run.instance)) return static_cast<const Leaf*>(known)->plan;

  auto& configuration = run.extras().configuration;
  configuration.assign(run.chart().configuration_size, no_index);
  const Plan& plan =
      make_plan(run, run.scratch().planner.complete(run.chart(), configuration), configuration);
  if (plan.next->interned()) cache.remember(cache.start, {}, &plan);
  return plan;
}

void adopt_all_direct_writes(Run& run) {
  adopt_direct_writes(run);
  within_awake_children(
      run, [](const Instance& child) { return child.program->adopts_writes; },
      adopt_all_direct_writes);
}

void call_hooks_slowly(Run& run, HookKind kind, float dt) {
  const Node& node = *run.instance->node;
  if (node.status != MachineStatus::running) return;
  if (node.interned()) {
    call_hooks(run, hooks_of(node, kind), dt);
  } else {
    run.program().for_each_hook(configuration_of(*run.instance), kind, [&](const Hook& hook) {
      hook.call.function(hook.call.closure, run.object, run, dt);
      return !run.halted();
    });
  }
  const auto call = [&](Run& inner) { call_hooks(inner, kind, dt); };
  const auto may_have_hooks = [&](const Instance& child) {
    return !child.node->is_plain || !hooks_of(*child.node, kind).empty();
  };
  if (!run.halted() && has_children(*run.instance) &&
      run.instance->extras->children.has_hooks_asleep())
    within_children(run, call);
  else
    within_awake_children(run, may_have_hooks, call);
  if (run.parent == nullptr && run.program().adopts_writes) adopt_all_direct_writes(run);
}

}  // namespace strata::detail::inline machine
