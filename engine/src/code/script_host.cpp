#include "code/script_host.hpp"

#include <charconv>

#include "base/text.hpp"
#include "code/evaluator.hpp"
#include "code/variables.hpp"
#include "run/activity.hpp"
#include "run/logging.hpp"

namespace strata::detail::inline code {
namespace {

// A script compares doubles, so it gets 0.8 for the float that it stored 0.8 in.
Value shortest_for_f32(Value value) {
  NumberBuffer digits;
  double number = value.number();
  char* const end =
      std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<float>(number)).ptr;
  read_decimal({digits.data(), end}, number);
  return number;
}

}  // namespace

std::optional<Value> ScriptHost::read(Index variable) {
  if (run_->halted()) return std::nullopt;
  const Value value = load_for_game(*run_->instance, run_->object, variable);
  return run_->program().slots[variable].storage == Storage::f32 ? shortest_for_f32(value) : value;
}

bool ScriptHost::write(Index variable, Value value) {
  store_from_game(*run_, variable, value, place_);
  return !run_->aborted();
}

std::optional<Value> ScriptHost::call(Index function, std::span<const Value> arguments) {
  const Value result = call_function(*run_, function, arguments, place_);
  if (run_->aborted()) return std::nullopt;
  const FunctionBinding* const binding = run_->program().functions[function];
  if ((binding != nullptr ? binding->result : run_->chart().functions[function].result) ==
      Type::handle)
    return result.handle();
  return binding != nullptr && binding->returns_f32 ? shortest_for_f32(result) : result;
}

void ScriptHost::log(std::string_view label, Value value) {
  write_log(*run_, LogKind::log, label, value, &place_);
}

bool ScriptHost::in(std::string_view state) const {
  const Index index = run_->chart().state_names.find(state);
  return index != no_index && index != 0 && is_active(*run_->instance, index);
}

double ScriptHost::elapsed(std::string_view state) const {
  const Index index = run_->chart().state_names.find(state);
  return index == no_index ? 0
                           : Duration::from_nanoseconds(time_in(*run_->instance, index)).seconds();
}

bool ScriptHost::spend(std::int64_t microsteps) {
  run_->budget.spend(microsteps * microstep_work);
  return work_done(*run_) <= work_limit;
}

double ScriptHost::random() { return roll_for_chart(*run_); }
Duration ScriptHost::time() const { return Duration::from_nanoseconds(run_->instance->now); }
const PackedEvent* ScriptHost::event() const { return current_message(*run_); }
std::uint64_t ScriptHost::event_count() const { return run_->extras().event_count; }
std::string ScriptHost::session_id() const { return detail::session_id(*run_); }
void ScriptHost::fail(std::string_view cause) { detail::fail(*run_, place_, cause); }
std::string_view ScriptHost::failure() const {
  return run_->failure ? std::string_view(run_->failure->cause) : "";
}
void ScriptHost::forgive() { run_->failure.take(); }
bool ScriptHost::halted() const { return run_->halted(); }
std::string_view ScriptHost::keep(std::string_view text) { return run_->keep(text).text(); }

}  // namespace strata::detail::inline code
