#include "codegen/statements.hpp"

#include <variant>

#include "chart/walk.hpp"
#include "codegen/expressions.hpp"
#include "codegen/facts.hpp"
#include "steps/control.hpp"
#include "steps/numbers.hpp"

namespace strata::detail::inline codegen {
namespace {

class StatementWriter {
 public:
  StatementWriter(const ProgramData& program, Assembler& out)
      : program_(program), out_(out), expressions_(program, out) {}

  void write(const ActionList& actions) {
    for (const Action& action : actions) {
      if (is_left_to_machine(action)) {
        out_.add({.step = perform_step, .subject = &action});
        continue;
      }
      const bool must_release = std::visit(
          Overloaded{[&](const Assign& assignment) { return write(assignment); },
                     [&](const Evaluate& evaluation) { return write_value(evaluation.code); },
                     [&](const If& choice) { return write(choice); },
                     [&](const Arm& arm) { return write(arm, action); },
                     [&](const Disarm& disarm) {
                       out_.add(for_alarm(disarm_step, disarm.alarm, action));
                       return false;
                     },
                     [](const auto& /*left_to_machine*/) { return false; }},
          action.what);
      if (must_release) expressions_.release();
    }
  }

 private:
  // These return what `ExpressionWriter::prepare` did.
  bool write_value(const Expr& expr) {
    const bool must_release = expressions_.prepare(expr);
    expressions_.value(expr, 0);
    return must_release;
  }

  bool write(const Assign& assignment) {
    const Expr& location = assignment.location;
    if (const VariableBinding* const binding = program_.slots[location.index].binding;
        assignment.is_initial && binding != nullptr &&
        (binding->read_only || program_.chart->variables[location.index].initial_value.absent()))
      return false;
    const std::optional<Operand> home = plain_home(assignment);
    if (!home) {
      const bool must_release = write_value(assignment.value);
      out_.add({.step = assign_step, .expr = &location});
      return must_release;
    }
    const bool must_release = expressions_.prepare(assignment.value);
    const Number number = expressions_.number(assignment.value, 0);
    out_.add({.left = number.operand,
              .right = *home,
              .constant = number.constant,
              .type = program_.slots[location.index].type,
              .expr = &location},
             store_step);
    return must_release;
  }

  // Where to write, if that is all there is to do and the value is sure to have the right type.
  std::optional<Operand> plain_home(const Assign& assignment) const {
    const Variable& variable = program_.chart->variables[assignment.location.index];
    const VariableSlot& slot = program_.slots[assignment.location.index];
    const bool is_plain = variable.base == no_index && variable.part_of == no_index &&
                          (slot.binding == nullptr || !slot.binding->read_only) &&
                          fits(assignment.value.type, slot.type) &&
                          !may_keep_text(program_, assignment.value);
    return is_plain ? home_of(slot) : std::nullopt;
  }

  bool write(const If& choice) {
    bool must_release = false;
    Label end;
    for (const Branch& branch : choice.branches) {
      Label otherwise;
      if (!branch.cond.absent()) {
        must_release |= expressions_.prepare(branch.cond);
        out_.on_failure(&otherwise);
        expressions_.jump_if(branch.cond, false, otherwise, 0);
        out_.on_failure(nullptr);
      }
      write(branch.body);
      if (&branch != &choice.branches.back()) out_.jump_to(end);
      out_.place(otherwise);
    }
    out_.place(end);
    return must_release;
  }

  // An alarm that is not set reads as reached, so a game:after is set never to come due in case its
  // expression fails.
  bool write(const Arm& arm, const Action& action) {
    const bool stops_clock = program_.chart->stops_clock(arm.alarm);
    const bool is_fixed = arm.seconds.absent() && arm.duration != Arm::endless;
    if (is_fixed || !program_.chart->alarms[arm.alarm].is_cooldown)
      out_.add(for_alarm(is_fixed ? arm_step(stops_clock) : await_step, arm.alarm, action));
    if (arm.seconds.absent()) return false;
    const bool must_release = write_value(arm.seconds);
    out_.add(for_alarm(arm_for_step(stops_clock), arm.alarm, action));
    return must_release;
  }

  Instruction for_alarm(Step step, Index alarm, const Action& action) const {
    return {.step = step, .left = program_.layout.alarm_operand(alarm), .subject = &action};
  }

  const ProgramData& program_;
  Assembler& out_;
  ExpressionWriter expressions_;
};

}  // namespace

bool is_left_to_machine(const Action& action) {
  if (const auto* assignment = std::get_if<Assign>(&action.what))
    return assignment->location.is_script();
  return !(std::holds_alternative<Evaluate>(action.what) ||
           std::holds_alternative<If>(action.what) || std::holds_alternative<Arm>(action.what) ||
           std::holds_alternative<Disarm>(action.what));
}

void write_actions(const ProgramData& program, const ActionList& actions, Assembler& out) {
  StatementWriter(program, out).write(actions);
}

}  // namespace strata::detail::inline codegen
