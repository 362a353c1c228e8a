// The way through guards that run user code, and through the planner.
#include "machine/dispatch.hpp"

#include <algorithm>

#include "code/evaluator.hpp"
#include "code/variables.hpp"
#include "machine/calls.hpp"
#include "planner/legality.hpp"
#include "run/explanation.hpp"

namespace strata::detail::inline machine {
namespace {

constexpr std::size_t entries_hashed_per_microstep = 8;

Answer ask(Run& run, const Question& question) {
  STRATA_ASSERT(!run.halted() && run.plan == nullptr);
  if (question.condition != nullptr) return evaluate_condition(run, *question.condition);
  for (const Hook& hook : run.program().states[question.handler].hooks_of(HookKind::handle)) {
    const Response response = hook.call.function(hook.call.closure, run.object, run, 0);
    if (response == Response::handled || run.halted()) return Answer::yes;
  }
  return Answer::no;
}

// Splits guards into questions. It repeats the answers that the cache got, and then asks for more.
class LiveOracle final : public Oracle {
 public:
  LiveOracle(Run& run, DecisionPath path, Explanation* explanation)
      : run_(run), replies_(run.scratch().replies), explanation_(explanation) {
    replies_.clear();
    Answer answer = path.last_answer();
    for (const Fork* fork = path.last_fork(); fork != nullptr; fork = fork->parent)
      replies_.push_back({fork->question, std::exchange(answer, fork->from_parent)});
    std::reverse(replies_.begin(), replies_.end());
  }

  bool enabled(Index transition) override {
    last_ = nullptr;
    const Answer answer = decide(run_.chart().transitions[transition].guard);
    if (explanation_ != nullptr && !run_.halted())
      explanation_->guard_answered(transition, answer, last_);
    return answer == Answer::yes;
  }

  bool handles(Index state) override {
    if (run_.program().states[state].hooks_of(HookKind::handle).empty()) return false;
    if (reply({.handler = state}) != Answer::yes) return false;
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
    // The configuration settles these, so the cache need not test them.
    if (condition.op == Op::in || condition.op == Op::constant)
      return evaluate_condition(run_, condition);
    return reply({.condition = &condition});
  }

  Answer reply(const Question& question) {
    if (asked_ == replies_.size())
      replies_.push_back({question, run_.halted() ? Answer::failed : ask(run_, question)});
    return replies_[asked_++].answer;
  }

  Run& run_;
  std::pmr::vector<Reply>& replies_;
  Explanation* explanation_;
  const Expr* last_ = nullptr;
  std::size_t asked_ = 0;
};

// Asks the planner, without asking again what the cache has asked.
const Plan* plan_afresh(Run& run, Index event, DecisionPath path) {
  const ProgramData& program = run.program();
  const Node& from = *run.instance->node;
  STRATA_ASSERT(from.status == MachineStatus::running);
  Scratch& scratch = run.scratch();
  std::optional<Explanation> explanation;
  if (is_observed(*run.instance)) explanation.emplace(run);

  LiveOracle oracle(run, path, explanation ? &*explanation : nullptr);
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
    program.cache->remember(from.edge(event), scratch.replies, plan);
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

const Plan* microstep_slowly(Run& run, Index event, DecisionPath path) {
  for (;;) {
    if (path.is_at_quick_test())
      path = pass_quick_tests(path, run.object, run.instance->block, run.instance->now);
    if (!path.is_at(DecisionKind::question)) break;
    path.follow(ask(run, static_cast<const Fork*>(path.decision)->question));
    if (run.halted()) return nullptr;
  }
  if (path.is_at(DecisionKind::idle)) return nullptr;
  const Plan* const plan = path.decision == nullptr
                               ? plan_afresh(run, event, path)
                               : &static_cast<const Leaf*>(path.decision)->plan;
  if (plan != nullptr) execute(run, *plan);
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
  if (!run.chart().invokes.empty()) within_children(run, adopt_all_direct_writes);
}

void call_hooks_slowly(Run& run, HookKind kind, float dt) {
  if (run.instance->node->status != MachineStatus::running) return;
  run.program().for_each_hook(configuration_of(*run.instance), kind, [&](const Hook& hook) {
    hook.call.function(hook.call.closure, run.object, run, dt);
    return !run.halted();
  });
  within_children(run, [&](Run& inner) { call_hooks(inner, kind, dt); });
  if (run.parent == nullptr) adopt_all_direct_writes(run);
}

}  // namespace strata::detail::inline machine
