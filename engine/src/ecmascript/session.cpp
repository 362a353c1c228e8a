#include "ecmascript/session.hpp"

#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "code/script_host.hpp"
#include "ecmascript/dom.hpp"
#include "ecmascript/globals.hpp"
#include "ecmascript/json_check.hpp"
#include "ecmascript/meter.hpp"
#include "ecmascript/saved_data.hpp"
#include "ecmascript/system_variables.hpp"
#include "ecmascript/values.hpp"

namespace strata::detail::ecmascript {
namespace {

class Session final : public ScriptSession {
 public:
  explicit Session(std::shared_ptr<const CompiledChart> compiled)
      : compiled_(std::move(compiled)),
        sandbox_(compiled_->limits, compiled_->bound.memory),
        system_(*compiled_->chart),
        saved_(sandbox_, *compiled_),
        instances_(compiled_->scripts.size()) {}

  bool open() {
    return context() && without_machine([&] {
             return system_.define(context()) && meter_built_ins(context()) &&
                    define_globals(context(), *compiled_);
           });
  }

  Value evaluate(ScriptHost host, const Expr& code) override {
    Value result;
    const bool done = sandbox_.run(&host, [&] {
      const Js value = value_of(code);
      if (value.failed()) return false;
      if (code.type == Type::boolean) result = JS_ToBool(context(), value.raw()) > 0;
      if (code.type == Type::boolean || code.op == Op::script_program) return true;
      std::string buffer;
      const std::optional<Value> plain = to_value(value, buffer);
      if (plain) result = plain->is_text() ? Value(plain->type(), host.keep(buffer)) : *plain;
      return plain.has_value();
    });
    return done ? result : Value();
  }

  void assign(ScriptHost host, const Expr& location, const Expr& code) override {
    sandbox_.run(&host, [&] { return store(location, value_of(code)); });
  }
  void assign(ScriptHost host, const Expr& location, Value value) override {
    sandbox_.run(&host, [&] { return store(location, to_js(context(), value)); });
  }
  void set(ScriptHost host, std::string_view name, const Expr& code) override {
    sandbox_.run(&host, [&] { return store(name, value_of(code)); });
  }
  void set(ScriptHost host, std::string_view name, Value value) override {
    sandbox_.run(&host, [&] { return store(name, to_js(context(), value)); });
  }

  Value get(std::string_view name) override {
    std::optional<Value> result;
    without_machine([&] {
      const VariableHome home = home_of(context(), name);
      const Js value = home.object.own(home.key).value_or(Property()).value;
      // Writing out any other object might run its getters or its toJSON.
      if (value.is_object() && !is_node(value) &&
          !JsonCheck(context()).holds(Js::string(context(), name), value))
        result = value.is_function() ? "[function]" : "[object]";
      else
        result = to_value(value, texts_[std::string(name)]);
      return result.has_value();
    });
    return result.value_or(Value());
  }

  void for_each(ScriptHost host, const ForEach& loop, const std::function<bool()>& body) override {
    sandbox_.run(&host, [&] {
      const Js items = copy_of_array(loop.array);
      if (items.failed() || instance_of(loop.item).failed() ||
          (!loop.index.absent() && instance_of(loop.index).failed()))
        return false;
      for (std::uint32_t i = 0, count = items.length(); i < count; ++i) {
        if (!store(loop.item, items.at(i)) ||
            (!loop.index.absent() && !store(loop.index, Js::number(context(), i))))
          return false;
        if (!body()) break;
      }
      return true;
    });
  }

  std::size_t bytes() const override { return sandbox_.bytes(); }

  std::vector<std::string> export_data(std::vector<ScriptDatum>& data) override {
    std::set<std::string> refused;
    without_machine([&] {
      refused = unrepeatable_constants();
      saved_.write(data, refused);
      return true;
    });
    return {refused.begin(), refused.end()};
  }

  bool import_data(std::span<const ScriptDatum> data) override {
    SavedData::Values values;
    if (!without_machine([&] { return saved_.parse(data, values); })) return false;
    if (!saved_.saw_top_level() && compiled_->has_top_level) rehearse();
    system_.forget();
    return without_machine([&] {
      saved_.restore(values);
      return true;
    });
  }

 private:
  JSContext* context() const { return sandbox_.context(); }

  template <class Work>
  bool without_machine(Work work) {
    const Heap::Loan loan(sandbox_.heap());
    return sandbox_.run(nullptr, work);
  }

  /// The function of an expression or a location, or the bytecode of a program.
  const Js& instance_of(const Expr& code) {
    Js& instance = instances_[code.index];
    if (instance.is_undefined() || instance.failed())
      instance = instantiate(sandbox_, compiled_->scripts[code.index]);
    return instance;
  }

  Js value_of(const Expr& code) {
    if (code.index == no_index)
      return run(code.op, instantiate(sandbox_, compile(sandbox_, code.op, code.text)));
    if (code.op == Op::script_content) return content_of(compiled_->scripts[code.index]);
    Js result = run(code.op, instance_of(code));
    if (code.op == Op::script_program && compiled_->roles[code.index] == Role::top_level) {
      Js exception(context(), result.failed() ? JS_GetException(context()) : JS_UNDEFINED);
      saved_.note_top_level();
      if (result.failed()) JS_Throw(context(), exception.release());
    }
    return result;
  }

  Js run(Op op, const Js& instance) const {
    if (op != Op::script_program || instance.failed()) return instance.call();
    return {context(), JS_EvalFunction(context(), Js(instance).release())};
  }

  Js content_of(const Code& content) const {
    const Type type = content.form == Code::Form::json  ? Type::json
                      : content.form == Code::Form::xml ? Type::xml
                                                        : Type::string;
    return to_js(context(), {type, content.bytes});
  }

  bool store(const Expr& location, const Js& value) {
    return !value.failed() && !instance_of(location).call(value).failed();
  }
  bool store(std::string_view name, const Js& value) const {
    const VariableHome home = home_of(context(), name);
    return home.object.set(home.key, value);
  }

  Js copy_of_array(const Expr& code) {
    Js array = value_of(code);
    if (array.failed()) return array;
    if (!array.is_array()) return Js::error(context(), join("'", code.text, "' is not an array"));
    Js copy = Js::array(context());
    for (std::uint32_t i = 0, count = array.length(); i < count; ++i)
      if (!copy.push(array.at(i))) return Js::failure(context());
    return copy;
  }

  /// Runs the chart's set-up cut off from the game, for the functions and constants that it
  /// defines. Bound variables and functions give `undefined` meanwhile.
  void rehearse() {
    const ChartData& chart = *compiled_->chart;
    for (const ActionList& actions : chart.setup)
      for (const Action& action : actions)
        sandbox_.run(nullptr, [&] {
          if (const auto* script = std::get_if<Evaluate>(&action.what))
            return !script->code.is_script() || !value_of(script->code).failed();
          const auto* data = std::get_if<Initialize>(&action.what);
          if (!data) return true;
          const Variable& variable = chart.variables[data->variable];
          return !variable.initial_value.is_script() ||
                 store(variable.name, value_of(variable.initial_value));
        });
  }

  /// The global `const` that a rehearsal gives another value, which no load could put right.
  const std::set<std::string>& unrepeatable_constants() {
    if (compared_constants_ || compiled_->lexicals.empty() || !saved_.saw_top_level())
      return unrepeatable_;
    compared_constants_ = true;
    std::map<std::string, std::string> rehearsed;
    if (Session other(compiled_); other.open()) {
      other.rehearse();
      other.without_machine([&] {
        rehearsed = other.saved_.describe_constants();
        return true;
      });
    }
    for (const auto& [name, description] : saved_.describe_constants())
      if (rehearsed[name] != description) unrepeatable_.insert(name);
    return unrepeatable_;
  }

  std::shared_ptr<const CompiledChart> compiled_;
  Sandbox sandbox_;  // outlives every Js below
  SystemVariables system_;
  SavedData saved_;
  std::vector<Js> instances_;                 // by `Expr::index`; undefined until first run
  std::map<std::string, std::string> texts_;  // of `get`
  std::set<std::string> unrepeatable_;
  bool compared_constants_ = false;
};

}  // namespace

std::unique_ptr<ScriptSession> open_session(std::shared_ptr<const CompiledChart> chart) {
  auto session = std::make_unique<Session>(std::move(chart));
  if (!session->open()) return nullptr;
  return session;
}

}  // namespace strata::detail::ecmascript
