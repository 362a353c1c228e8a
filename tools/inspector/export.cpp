#include "inspector/export.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "inspector/moves.hpp"
#include "inspector/paths.hpp"
#include "strata/bindings.hpp"

namespace strata::inspector {
namespace {

std::string list_of(const Names& names) {
  std::string text;
  for (const std::string_view name : names) text.append(text.empty() ? "" : " ").append(name);
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return text;
}

std::vector<Diagnostic> not_replayable(std::string message) {
  return {{.code = "not-replayable", .message = std::move(message)}};
}

bool is_same(Value a, Value b) {
  return a == b || (std::isnan(a.number()) && std::isnan(b.number()));
}

/// Whether they differ by no more than a member of type `float` would make them.
bool is_close(Value a, Value b) {
  return a.is_number() && b.is_number() &&
         std::abs(a.number() - b.number()) <= std::abs(b.number()) * 1e-6;
}

bool has_literal(Value value) {
  return value.type() != Type::none && (value.type() <= Type::string || value.type() > Type::any);
}

bool is_settable(const VariableInfo& variable) {
  return variable.kind != Ownership::constant && variable.kind != Ownership::private_;
}

/// Plays moves on a machine without the game, and writes the commands that this took.
class Replay final : public Observer {
 public:
  explicit Replay(Chart chart) : chart_(std::move(chart)) {}

  Result<Program<Replay>> link(std::shared_ptr<const ScriptEngine> scripts) const {
    Bindings<Replay> bind;
    bind.stand_in([](Replay& replay, const FunctionInfo& function,
                     std::span<const Value>) { return replay.result_of(function); },
                  [](Replay&, const Request&) {});
    for (Index state = 1; state < chart_.state_count(); ++state) {
      if (chart_.state_info(state).is_history()) continue;
      bind.on_enter(chart_.state_info(state).name,
                    [](Replay& replay, Context& context) { replay.after_entry(context); });
    }
    return bind.link(chart_, {.log = [](const LogEntry&) {}, .scripts = std::move(scripts)});
  }

  Result<std::string> play(const Program<Replay>& program, std::span<const Move> moves) {
    machine_.emplace(program).observe(*this);
    write({.kind = CommandKind::chart, .subject = file_name(chart_.sources()[0].name)});
    if (!start(moves[0]))
      return not_replayable("this run begins in " + list_of(moves[0].leaves) +
                            ", but a scenario begins in " + list_of(machine_->leaves()) +
                            "; it takes a run that was recorded from its start, on this chart");
    for (const Move& move : moves.subspan(1)) {
      const std::size_t faithful = text_.size();
      if (play(move)) continue;
      text_.resize(faithful);
      return text_ + "# It ends early: at " + to_string(move.time.seconds()) +
             " s the game was in " + list_of(move.leaves) +
             ",\n# and a replay does not get there in the same way.\n";
    }
    write_expectations();
    return text_;
  }

  void on_enter(const View& /*machine*/, Index state) override {
    if (state != 0) entered_.emplace_back(chart_.state_info(state).name);
  }

 private:
  bool start(const Move& move) {
    machine_->start(*this);
    played_ = move.time;
    learn(move.facts);
    for (const Entry& entry : move.entries) learn(entry.facts);
    give_start_values();
    for (Index variable = 0; variable < chart_.variable_count(); ++variable)
      given_.emplace_back(machine_->get(*this, chart_.variable_info(variable).name));
    align();
    // Nothing can be set before the start, so what the game's values led to may have to follow it.
    if (machine_->leaves() != move.leaves) advance(played_);
    write_active(move.leaves);
    return machine_->leaves() == move.leaves;
  }

  /// For what a scenario cannot set. Constants come first, since the rest may follow from them.
  void give_start_values() {
    Command command{.kind = CommandKind::start};
    std::vector<StartValue> values;
    for (const Ownership kind : {Ownership::constant, Ownership::private_}) {
      for (Index variable = 0; variable < chart_.variable_count(); ++variable) {
        const VariableInfo& info = chart_.variable_info(variable);
        const Value wanted = wanted_value(info.name, info.type);
        const Value held = machine_->get(*this, info.name);
        if (info.kind != kind || info.use != no_index || !has_literal(wanted) ||
            is_same(held, wanted) || is_close(held, wanted))
          continue;
        values.push_back({info.name, wanted});
        command.arguments.push_back({info.name, wanted});
      }
      if (!values.empty()) machine_->restart(*this, values);
    }
    if (!values.empty()) write(command);
  }

  /// Whether the machine did as the recorded one.
  bool play(const Move& move) {
    entered_.clear();
    if (const Duration from = beginning_of(move); from > played_) advance(from);
    if (!entered_.empty()) return false;
    learn(move.facts);
    if (move.kind != Move::Kind::check) align();

    expected_ = move.entries;
    if (move.kind == Move::Kind::send) send(*move.event);
    if (move.kind == Move::Kind::go_to && machine_->go_to(*this, move.goal) != Outcome::refused)
      write({.kind = CommandKind::go_to, .subject = std::string(move.goal)});
    if (move.kind == Move::Kind::step || played_ < move.time) advance(move.time);
    expected_ = {};
    if (move.cut_off) {
      text_ += "# The game did not get to the end of this.\n";
      return true;
    }
    if (!entered_.empty() || move.kind == Move::Kind::check) write_active(move.leaves);

    const auto is_entry = [](std::string_view state, const Entry& entry) {
      return state == entry.state;
    };
    return machine_->leaves() == move.leaves &&
           (move.kind == Move::Kind::check ||
            std::equal(entered_.begin(), entered_.end(), move.entries.begin(), move.entries.end(),
                       is_entry));
  }

  /// A `step` hook acts at the very time of a timer, and before it. A scenario comes closest to
  /// that by stopping a nanosecond short. The states that it then enters have their timers that
  /// early.
  Duration beginning_of(const Move& move) const {
    constexpr std::int64_t most_early = 1000;
    const Duration wait = machine_->view(*this).next_timer();
    const std::int64_t due = played_.nanoseconds() + wait.nanoseconds();
    const std::int64_t early = move.time.nanoseconds() - due;
    const bool precedes_timer = wait.valid() && early >= 0 && early <= most_early &&
                                (move.kind == Move::Kind::send || move.by_values);
    return precedes_timer ? Duration::from_nanoseconds(due - 1) : move.from;
  }

  void advance(Duration time) {
    const Duration length =
        Duration::from_nanoseconds(std::max(time, played_).nanoseconds() - played_.nanoseconds());
    played_ = std::max(time, played_);
    machine_->step(*this, length);
    write({.kind = CommandKind::step, .duration = length});
  }

  void send(const Record& event) {
    Command command{.kind = CommandKind::send, .subject = *event.event};
    std::vector<Field> fields;
    for (const auto& [name, value] : event.values) {
      command.arguments.push_back({name, value});
      fields.push_back({name, value.value()});
    }
    if (machine_->send(*this, command.subject, Payload(fields)) != Outcome::refused) write(command);
  }

  void after_entry(Context& context) {
    if (entered_.empty() || entered_.size() > expected_.size() || context.view().chart() != chart_)
      return;
    const Entry& entry = expected_[entered_.size() - 1];
    if (!entry.ends_microstep || entry.state != entered_.back()) return;
    learn(entry.facts);
    // A `when` acts at the next entry, so it cannot wait for the second in one command.
    if (std::count(entered_.begin(), entered_.end(), entry.state) == 1) align(&context);
  }

  void learn(const Facts& facts) {
    for (const auto& [name, value] : facts) wanted_[name] = value;
  }

  /// Makes variables and results what they were in the game: now, or in the hook of `context`.
  void align(Context* context = nullptr) {
    for (Index variable = 0; variable < chart_.variable_count(); ++variable) {
      const VariableInfo& info = chart_.variable_info(variable);
      const Value wanted = wanted_value(info.name, info.type);
      const Value held = machine_->get(*this, info.name);
      const bool is_computed = !is_same(held, given_[variable].value());
      if (!is_settable(info) || !has_literal(wanted) || is_same(held, wanted) ||
          (is_computed && is_close(held, wanted)))
        continue;
      write_set(CommandKind::set, info.name, set(info, wanted, context), context);
      given_[variable] = machine_->get(*this, info.name);
      ever_set_.insert(variable);
    }
    for (Index function = 0; function < chart_.function_count(); ++function) {
      const FunctionInfo& info = chart_.function_info(function);
      const Value wanted = wanted_value(info.name + "()", info.result);
      const auto known = results_.find(info.name);
      if (!has_literal(wanted) ||
          (known != results_.end() && is_same(known->second.value(), wanted)))
        continue;
      results_[info.name] = wanted;
      write_set(CommandKind::set_result, info.name, wanted, context);
    }
  }

  /// Makes a variable read `wanted`, and returns what it had to be set to. While game:modify acts
  /// on it, that is the base, of which its value is a linear function.
  Value set(const VariableInfo& variable, Value wanted, Context* context) {
    const auto read_after = [&](Value base) {
      context ? context->set(variable.name, base) : machine_->set(*this, variable.name, base);
      return machine_->get(*this, variable.name).number();
    };
    const double read = read_after(wanted);
    if (!wanted.is_number() || !std::isfinite(read) || read == wanted.number()) return wanted;
    const double slope = read_after(Value(wanted.type(), wanted.number() + 1)) - read;
    double base = wanted.number() + (slope == 0 ? 0 : (wanted.number() - read) / slope);
    if (variable.type == Type::integer) base = std::round(base);
    const Value value(variable.type == Type::integer ? Type::integer : Type::real, base);
    read_after(value);
    return value;
  }

  Value wanted_value(const std::string& name, Type type) const {
    const auto found = wanted_.find(name);
    return found != wanted_.end() && chart_.accepts(type, found->second.value())
               ? found->second.value()
               : Value();
  }

  Value result_of(const FunctionInfo& function) const {
    const auto found = results_.find(function.name);
    if (found != results_.end()) return found->second.value();
    return function.result >= Type::any ? Value() : Value(function.result, 0.0);
  }

  void write(const Command& command) { text_ += to_string(command) + '\n'; }

  void write_set(CommandKind kind, const std::string& name, Value value, const Context* context) {
    Command command{.kind = kind, .subject = name, .value = value};
    if (context) command.when.name = entered_.back();

    write(command);
  }

  void write_active(const Names& leaves) {
    Command command{.kind = CommandKind::active};
    for (const std::string_view leaf : leaves) command.arguments.push_back({std::string(leaf)});
    if (!text_.ends_with('\n' + to_string(command) + '\n')) write(command);
  }

  /// For the variables that the chart alone has changed.
  void write_expectations() {
    for (Index variable = 0; variable < chart_.variable_count(); ++variable) {
      const VariableInfo& info = chart_.variable_info(variable);
      const Value held = machine_->get(*this, info.name);
      if (ever_set_.contains(variable) || held == given_[variable].value() || !has_literal(held) ||
          held != wanted_value(info.name, info.type))
        continue;
      const std::string test =
          info.name + " === " +
          (is_enum(info.type) ? std::string(chart_.type_name(info.type)) + '.' + to_string(held)
                              : to_literal(held));
      if (compile_expression(chart_, test)) write({.kind = CommandKind::expect, .subject = test});
    }
  }

  Chart chart_;
  std::optional<Machine<Replay>> machine_;
  std::string text_;
  Duration played_;  // the recording's time that the machine has reached

  Facts wanted_;
  Facts results_;
  std::vector<Literal> given_;  // each variable after the start, or after it was last set
  std::set<Index> ever_set_;

  // Of the present move.
  std::span<const Entry> expected_;
  Names entered_;
};

}  // namespace

Result<std::string> export_scenario(const Recording& recording, std::size_t count,
                                    std::shared_ptr<const ScriptEngine> scripts) {
  count = std::min(count, recording.records().size());
  const std::vector<Move> moves = moves_of(recording, count);
  if (moves.empty()) return not_replayable("the machine has not started yet");
  Replay replay(recording.charts()[recording.records()[count - 1].chart].chart);
  const Result<Program<Replay>> program = replay.link(std::move(scripts));
  if (!program) return program.diagnostics();
  return replay.play(*program, moves);
}

}  // namespace strata::inspector
