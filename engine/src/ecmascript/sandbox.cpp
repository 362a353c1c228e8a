#include "ecmascript/sandbox.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "code/script_host.hpp"
#include "strata/limits.hpp"

namespace strata::detail::ecmascript {
namespace {

/// A machine whose scripts spend this many budgets without its coming to rest is a runaway.
constexpr double budgets_per_call = 10;

// A script's label is "<<FILE>>LINE", to which QuickJS adds ":LINE" within the script.
constexpr std::string_view label_start = "<<";
constexpr std::string_view label_end = ">>";

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string limit_passed(std::uint64_t limit, std::string_view unit) {
  return join("the script passed its limit of ", std::to_string(limit), " ", unit);
}

/// " (at FILE:LINE)" for the innermost frame of a stack trace, if that lies past the first line of
/// its script. The place of the failing element says no more than where the script begins.
std::string place_in(std::string_view trace) {
  const std::size_t start = trace.find(label_start);
  const std::size_t end = trace.find(label_end, start);
  if (end == std::string_view::npos) return {};
  const char* const last = trace.data() + trace.size();
  std::uint32_t first_line = 0;
  std::uint32_t line = 0;
  const char* colon = std::from_chars(trace.data() + end + label_end.size(), last, first_line).ptr;
  if (colon != last) std::from_chars(colon + 1, last, line);
  if (line <= 1) return {};
  const std::size_t name = start + label_start.size();
  return join(" (at ", trace.substr(name, end - name), ":", std::to_string(first_line + line - 1),
              ")");
}

/// The language without Proxy, typed arrays and weak references. Nothing in it reaches outside.
void add_language(JSContext* context) {
  JS_AddIntrinsicBaseObjects(context);
  JS_AddIntrinsicDate(context);
  JS_AddIntrinsicEval(context);
  JS_AddIntrinsicRegExp(context);
  JS_AddIntrinsicJSON(context);
  JS_AddIntrinsicMapSet(context);
  JS_AddIntrinsicPromise(context);
}

}  // namespace

std::string script_label(const SourceSet& sources, Place place) {
  return join(label_start, sources.sources()[place.source].name, label_end,
              std::to_string(sources.locate(place).line));
}

Sandbox::Sandbox(const ScriptLimits& limits, std::pmr::memory_resource* memory)
    : limits_(limits), heap_(memory, limits.memory_bytes), runtime_(heap_.new_runtime()) {
  limits_.instructions = std::max(limits.instructions, instructions_per_check);
  // To QuickJS a limit of 0 is no limit.
  limits_.stack_bytes = std::max<std::size_t>(limits.stack_bytes, 1);

  if (runtime_) context_.reset(JS_NewContextRaw(runtime_.get()));
  if (!context_) return;
  add_language(context());
  constexpr std::string_view loop = "for (;;);";
  endless_loop_ = {context(),
                   JS_Eval(context(), loop.data(), loop.size(), "stop", JS_EVAL_FLAG_COMPILE_ONLY)};
  JS_SetRuntimeOpaque(runtime_.get(), this);
  JS_SetInterruptHandler(
      runtime_.get(),
      [](JSRuntime* /*runtime*/, void* self) {
        return static_cast<Sandbox*>(self)->interrupt() ? 1 : 0;
      },
      this);
  JS_SetHostPromiseRejectionTracker(
      runtime_.get(),
      [](JSContext* /*context*/, JSValue /*promise*/, JSValue reason, auto handled, void* self) {
        static_cast<Sandbox*>(self)->note_rejection(reason, handled);
      },
      this);
  resume();
}

bool Sandbox::spend(std::uint64_t instructions) {
  const auto as_microsteps = [&] {
    const double share = static_cast<double>(spent_) / static_cast<double>(limits_.instructions);
    return static_cast<std::int64_t>(std::min(share, 1.0) * limits::microsteps / budgets_per_call);
  };
  const std::int64_t charged = as_microsteps();
  spent_ += instructions;
  if (host_ && !host_->spend(as_microsteps() - charged)) return false;
  // The first check of a run may come at once, and so is not counted.
  return spent_ - std::min(spent_, instructions_per_check) <= limits_.instructions;
}

// An interruption cannot be caught, but promises and async functions swallow it. So a stopped
// script also loses its stack, which fails every further call, and it is interrupted until it ends.
bool Sandbox::interrupt() {
  const bool within_budget = spend(instructions_per_check);
  if (within_budget && !stopped_) {
    stopped_by_memory_ = heap_.passed(runtime_.get());
    if (!stopped_by_memory_) return false;
  }
  stopped_ = true;
  JS_SetMaxStackSize(runtime_.get(), 1);
  // Spending a varying number of calls keeps the checks from always falling on one instruction.
  for (std::uint64_t i = spent_ / instructions_per_check % 16; i > 0; --i)
    Js(context(), JS_UNDEFINED).call();
  return true;
}

Js Sandbox::stop() {
  stopped_ = true;
  // Only an interruption makes such an exception in both QuickJS and quickjs-ng.
  return {context(), JS_EvalFunction(context(), Js(endless_loop_).release())};
}

void Sandbox::resume() {
  stopped_ = stopped_by_memory_ = false;
  JS_SetMaxStackSize(runtime_.get(), limits_.stack_bytes);
}

void Sandbox::note_rejection(JSValue reason, bool handled) {
  rejections_ = std::max(0, rejections_ + (handled ? -1 : 1));
  if (!handled) last_rejection_ = Js::borrow(context(), reason);
}

void Sandbox::run_jobs() {
  JSContext* job_context = nullptr;
  while (const int status = JS_ExecutePendingJob(runtime_.get(), &job_context))
    if (status < 0) note_rejection(take_exception().raw(), false);
}

bool Sandbox::settle(bool done) {
  failure_ = done || heap_.exhausted() ? "" : describe(take_exception());
  if (depth_ == 1) {
    run_jobs();
    const Js reason = std::exchange(last_rejection_, {});
    if (std::exchange(rejections_, 0) > 0 && done)
      failure_ = "nothing handles a rejected promise: " + describe(reason);
  }
#ifdef __cpp_exceptions
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
#endif
  if (host_ && host_->halted()) return false;
  if (stopped_) failure_ = limit_passed(limits_.instructions, "instructions");
  if (!heap_.review(runtime_.get()) || stopped_by_memory_)
    failure_ = limit_passed(limits_.memory_bytes, "bytes of memory");
  if (host_ && !failure_.empty()) host_->fail(failure_);
  return failure_.empty();
}

std::string Sandbox::describe(const Js& exception) const {
  std::string text = exception.text().value_or("");
  if (contains(text, "Error: stack overflow") || contains(text, "Error: Maximum call stack"))
    return limit_passed(limits_.stack_bytes, "bytes of stack");
  if (text.empty()) text = "the script threw a value that has no text";
  if (const std::optional<Property> trace = exception.own("stack"))
    text += place_in(trace->value.text().value_or(""));
  return text;
}

}  // namespace strata::detail::ecmascript
