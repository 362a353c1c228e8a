#include "crowd/guard_filter.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "chart/arithmetic.hpp"
#include "code/frame.hpp"
#include "codegen/expressions.hpp"
#include "crowd/columns.hpp"
#include "plan/plan_cache.hpp"

namespace strata::detail::inline crowd {
namespace {

constexpr Number yes{.constant = 1};
constexpr Number no{.constant = 0};

bool is_same(const Instruction& a, const Instruction& b) {
  return a.op == b.op && a.left == b.left && a.right == b.right && a.exact == b.exact &&
         std::bit_cast<std::uint64_t>(a.constant) == std::bit_cast<std::uint64_t>(b.constant);
}

class FilterBuilder {
 public:
  FilterBuilder(const ProgramData& program, ConstConfiguration configuration)
      : program_(program), configuration_(configuration), code_(program.memory) {}

  GuardFilter build() {
    const ChartData& chart = *program_.chart;
    for (const Index lane : chart.eventless_lanes) {
      if (configuration_[lane] == no_index) continue;
      const State& state = chart.states[configuration_[lane]];
      for (Index at = state.first_transition; at < state.end_transition; ++at) {
        const Transition& transition = chart.transitions[at];
        // The clock sees to a game:every, and to a guard that is a timer alone.
        if (transition.events.empty() && !transition.repeats && transition.guard.op != Op::reached)
          pass_if(transition.guard.absent() ? yes : stirs(transition.guard, true).result);
      }
    }
    if (passes_all_ || !give_registers()) return {.passes_all = true};
    return {code_};
  }

 private:
  struct Stirring {
    Number result;
    bool is_pure = true;
  };

  // Whether a condition comes out as `wanted`, fails, or calls the game.
  Stirring stirs(const Expr& condition, bool wanted) {
    if (condition.op == Op::logical_not) return stirs(condition.operands[0], !wanted);
    if (!is_logical(condition.op)) {
      const std::optional<Number> holds = translate(program_.code.find(&condition));
      if (!holds) return {yes, false};
      return {wanted ? *holds : calculate(Op::logical_not, *holds, *holds)};
    }
    const bool needs_all = (condition.op == Op::logical_and) == wanted;
    Stirring all{needs_all ? yes : no};
    for (const Expr& operand : condition.operands) {
      const Stirring next = stirs(operand, wanted);
      all = {join(needs_all ? Op::logical_and : Op::logical_or, all.result, next.result),
             all.is_pure && next.is_pure};
      if (needs_all && !next.is_pure) break;  // it may have run, whatever the rest would give
    }
    return all;
  }

  // Nothing if the code of a question is not pure up to the branch that ends it.
  std::optional<Number> translate(const Instruction* at) {
    std::array<Number, Frame::own_registers> registers;
    for (; at->pure; ++at) {
      if (at->op == Op::constant) continue;  // a pause
      const auto fetch = [&](const Operand& operand) -> Number {
        if (operand.is_register()) return registers[operand.offset];
        return operand.form == Form::constant ? Number{.constant = at->constant} : Number{operand};
      };
      Number& result = registers[at->target];
      if (at->op == Op::reached) return add({.left = at->left, .op = Op::reached});
      if (at->op == Op::in || at->op == Op::elapsed)
        result = about_state(at->op, at->expr->index);
      else
        result = calculate(at->op, fetch(at->left), fetch(at->right), at->exact);
      if (at->is_branch) return result;
    }
    return std::nullopt;
  }

  Number about_state(Op op, Index state) {
    if (!is_active(*program_.chart, configuration_, state)) return no;
    if (op == Op::in) return yes;
    const Index word = Layout::stamp(program_.chart->states[state]);
    return state == 0 ? no : add({.left = Layout::time_operand(word), .op = op});
  }

  Number join(Op op, Number a, Number b) {
    if (b.is_constant()) std::swap(a, b);
    if (!a.is_constant()) return calculate(op, a, b);
    return (a.constant != 0) == (op == Op::logical_or) ? a : b;
  }

  bool holds_truths(Number number) const {
    return number.operand.is_register() && gives_truths(code_[number.operand.offset].op);
  }

  // These leave a constant as it is.
  Number as_truths(Number number) {
    return number.is_constant() || holds_truths(number) ? number
                                                        : calculate(Op::not_equal, number, no);
  }
  Number as_column(Number number) {
    const bool is_ready =
        number.is_constant() || (number.operand.is_register() && !holds_truths(number));
    return is_ready ? number : add({.left = number.operand, .op = Op::copy});
  }

  Number calculate(Op op, Number a, Number b, bool exact = false) {
    if (op == Op::copy) return a;
    if (a.is_constant() && b.is_constant()) {
      const double result = apply(op, a.constant, b.constant);
      if (!exact || !is_wide(result)) return {.constant = exact ? result + 0.0 : result};
      a = add({.constant = a.constant, .op = Op::copy});
    }
    if (op == Op::logical_not && !holds_truths(a)) return calculate(Op::equal, a, no);
    if (is_logical(op)) {
      if (a.is_constant() || b.is_constant()) return join(op, a, b);
      return add({.left = as_truths(a).operand, .right = as_truths(b).operand, .op = op});
    }
    if (is_comparison(op) && a.is_constant()) return calculate(mirrored(op), b, a, exact);
    if (exact || !is_comparison(op) || !b.is_constant() ||
        !compares_in_place(a.operand, b.constant))
      a = as_column(a);
    b = as_column(b);
    return add({.left = a.operand,
                .right = b.operand,
                .constant = a.is_constant() ? a.constant : b.constant,
                .op = op,
                .exact = exact});
  }

  Number add(const Instruction& instruction) {
    auto found = std::find_if(code_.begin(), code_.end(), [&](const Instruction& other) {
      return is_same(other, instruction);
    });
    passes_all_ |= found == code_.end() && code_.size() == most_truths;
    if (passes_all_) return yes;
    if (found == code_.end()) found = code_.insert(found, instruction);
    return {{.form = Form::scratch, .offset = static_cast<Index>(found - code_.begin())}};
  }

  void pass_if(Number condition) {
    condition = as_truths(condition);
    if (condition.is_constant()) {
      passes_all_ |= condition.constant != 0;
      return;
    }
    const Instruction last = code_[condition.operand.offset];
    if (last.op == Op::logical_or) return pass_if({last.left}), pass_if({last.right});
    code_[condition.operand.offset].is_branch = true;
  }

  // So far an operand names the instruction that gives it. This drops those that nothing needs, and
  // has the others share the few columns. False if there are too few.
  bool give_registers() {
    constexpr std::size_t unread = 0;
    std::array<std::size_t, most_truths> last_reader{};
    const auto is_needed = [&](std::size_t at) {
      return code_[at].is_branch || last_reader[at] != unread;
    };
    for (std::size_t at = code_.size(); at-- > 0;)
      for (const Operand& operand : {code_[at].left, code_[at].right})
        if (is_needed(at) && operand.is_register())
          last_reader[operand.offset] = std::max(last_reader[operand.offset], at);

    std::array<std::size_t, most_columns> busy_until{};
    std::array<Index, most_truths> register_of;
    Index kept = 0;
    for (std::size_t at = 0; at < code_.size(); ++at) {
      if (!is_needed(at)) continue;
      Instruction instruction = code_[at];
      instruction.target = kept;
      if (!gives_truths(instruction.op)) {
        auto* const free = std::find_if(busy_until.data(), busy_until.data() + most_columns,
                                        [&](std::size_t until) { return until <= at; });
        instruction.target = static_cast<Index>(free - busy_until.data());
        if (instruction.target == most_columns) return false;
        *free = last_reader[at] + 1;
      }
      for (Operand* operand : {&instruction.left, &instruction.right})
        if (operand->is_register()) operand->offset = register_of[operand->offset];
      register_of[at] = instruction.target;
      code_[kept++] = instruction;
    }
    code_.resize(kept);
    return true;
  }

  const ProgramData& program_;
  ConstConfiguration configuration_;
  std::pmr::vector<Instruction> code_;
  bool passes_all_ = false;  // which is always safe, and so is the answer if the code gets too long
};

}  // namespace

GuardFilter guard_filter_of(const ProgramData& program, const Node& node) {
  STRATA_ASSERT(node.interned());
  if (const GuardFilter* const known = node.guard_filter.load(std::memory_order_acquire))
    return *known;
  if (!program.cache->full())
    program.cache->remember(node, FilterBuilder(program, node.configuration).build());
  const GuardFilter* const made = node.guard_filter.load(std::memory_order_acquire);
  return made != nullptr ? *made : GuardFilter{.passes_all = true};
}

}  // namespace strata::detail::inline crowd
