#include "codegen/routines.hpp"

#include "chart/walk.hpp"
#include "code/evaluator.hpp"
#include "codegen/expressions.hpp"
#include "codegen/statements.hpp"
#include "steps/control.hpp"

namespace strata::detail::inline codegen {
namespace {

void append_value(const ProgramData& program, const Expr& expr, std::vector<Instruction>& code) {
  Assembler out(code);
  ExpressionWriter writer(program, out);
  writer.prepare(expr);  // whoever asks for a value lets go of its text
  writer.value(expr, 0);
  out.finish();
}

void append_actions(const ProgramData& program, const ActionList& actions,
                    std::vector<Instruction>& code) {
  Assembler out(code);
  write_actions(program, actions, out);
  out.finish();
}

class BookWriter {
 public:
  explicit BookWriter(const ProgramData& program) : program_(program) {}

  void add_value(const Expr& expr) {
    if (needs_code(expr)) append_value(program_, expr, begin(book.starts, &expr));
  }

  void add_list(const ActionList& actions) {
    if (!actions.empty()) append_actions(program_, actions, begin(book.starts, &actions));
  }

  // What the machine will look up as it performs an action.
  void add_parts(const Action& action) {
    if (!is_left_to_machine(action)) return;
    for_each_root(action, [&](const Expr& expr) { add_value(expr); });
    if (const auto* loop = std::get_if<ForEach>(&action.what)) add_list(loop->body);
  }

  // The plan cache joins the parts of `&&`, `||` and `!`, so each is a routine of its own.
  void add_questions(const Expr& guard) {
    if (is_logical(guard.op)) {
      for (const Expr& operand : guard.operands) add_questions(operand);
      return;
    }
    for (const bool explains : {false, true}) {
      Assembler out(begin(explains ? book.explained_starts : book.starts, &guard));
      ExpressionWriter(program_, out, explains).question(guard);
    }
  }

  void add_draw(const Transition& transition) {
    if (!transition.weight.empty())
      begin(book.starts, &transition.weight).push_back({.step = draw_step});
  }

  void add_handlers(const LinkedState& state) {
    if (!state.hooks_of(HookKind::handle).empty())
      begin(book.starts, &state).push_back({.step = handle_step, .subject = &state});
  }

  CodeBook book;

 private:
  std::vector<Instruction>& begin(CodeBook::Starts& starts, const void* source) {
    starts.emplace(source, book.instructions.size());
    return book.instructions;
  }

  const ProgramData& program_;
};

}  // namespace

CodeBook compile_chart(const ProgramData& program) {
  const ChartData& chart = *program.chart;
  BookWriter writer(program);
  for (const Transition& transition : chart.transitions) {
    if (!transition.guard.absent()) writer.add_questions(transition.guard);
    writer.add_draw(transition);
  }
  for (const LinkedState& state : program.states) writer.add_handlers(state);
  for_each_list(chart, [&](const ActionList& actions) { writer.add_list(actions); });
  for_each_action(chart, [&](const Action& action) { writer.add_parts(action); });
  for_each_other_root(chart, [&](const Expr& expr) { writer.add_value(expr); });
  return std::move(writer.book);
}

std::vector<Instruction> compile_value(const ProgramData& program, const Expr& expr) {
  std::vector<Instruction> code;
  append_value(program, expr, code);
  return code;
}

std::vector<Instruction> compile_actions(const ProgramData& program, const ActionList& actions) {
  std::vector<Instruction> code;
  append_actions(program, actions, code);
  return code;
}

}  // namespace strata::detail::inline codegen
