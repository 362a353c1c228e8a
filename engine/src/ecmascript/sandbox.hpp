// A QuickJS runtime that keeps scripts within their limits.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "ecmascript/heap.hpp"
#include "ecmascript/js.hpp"
#include "program/script.hpp"
#include "strata/ecmascript.hpp"

namespace strata::detail::ecmascript {

/// QuickJS asks whether to go on after this many jumps and calls, or steps of a regular expression.
constexpr std::uint64_t instructions_per_check = 10'000;

/// The name under which code is compiled, from which an error's place in the chart can be told.
std::string script_label(const SourceSet& sources, Place place);

class Sandbox {
 public:
  Sandbox(const ScriptLimits& limits, std::pmr::memory_resource* memory);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  static Sandbox& of(JSContext* context) {
    return *static_cast<Sandbox*>(JS_GetRuntimeOpaque(JS_GetRuntime(context)));
  }

  /// Null when there was not enough memory.
  JSContext* context() const { return context_.get(); }
  Heap& heap() { return heap_; }
  std::size_t bytes() const { return heap_.used(); }
  /// Null while scripts run cut off from any machine.
  ScriptHost* host() const { return host_; }

  /// The only way into QuickJS. `work` returns false when it leaves an exception pending; the cause
  /// then goes to the host and to `failure`. Nested runs share the budget of the outermost.
  template <class Work>
  bool run(ScriptHost* host, Work work) {
    const Visit visit(*this, host);
    const bool done = !heap_.exhausted() && work();
    if (done && !stopped_ && rejections_ == 0 && !JS_IsJobPending(runtime_.get()) &&
        heap_.at_ease())
      return true;
    return settle(done);
  }
  const std::string& failure() const { return failure_; }

  /// Runs the C++ side of a call from a script. No C++ exception passes through QuickJS: it stops
  /// the script, and `run` throws it again.
  template <class Body>
  JSValue serve(Body body) noexcept {
    if (stopped_) return JS_Throw(context(), JS_NULL);
#ifdef __cpp_exceptions
    try {
      return body().release();
    } catch (...) {
      thrown_ = std::current_exception();
      return stop().release();
    }
#else
    return body().release();
#endif
  }

  /// Counts instructions against the budget. False once it is spent.
  bool spend(std::uint64_t instructions);
  /// Ends the running script with an exception that it cannot catch.
  Js stop();

 private:
  class Visit {
   public:
    Visit(Sandbox& sandbox, ScriptHost* host)
        : sandbox_(sandbox), outer_host_(std::exchange(sandbox.host_, host)) {
      if (sandbox.depth_++ > 0) return;
      if (sandbox.stopped_) sandbox.resume();
      sandbox.spent_ = 0;
      JS_UpdateStackTop(sandbox.runtime_.get());  // the machine may have moved to another thread
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() {
      --sandbox_.depth_;
      sandbox_.host_ = outer_host_;
    }

   private:
    Sandbox& sandbox_;
    ScriptHost* outer_host_;
  };

  struct Free {
    void operator()(JSRuntime* runtime) const { JS_FreeRuntime(runtime); }
    void operator()(JSContext* context) const { JS_FreeContext(context); }
  };

  bool interrupt();
  void resume();
  void note_rejection(JSValue reason, bool handled);
  bool settle(bool done);
  void run_jobs();
  std::string describe(const Js& exception) const;
  Js take_exception() { return {context(), JS_GetException(context())}; }

  ScriptLimits limits_;
  Heap heap_;
  std::unique_ptr<JSRuntime, Free> runtime_;
  std::unique_ptr<JSContext, Free> context_;
  Js endless_loop_;
  ScriptHost* host_ = nullptr;
  int depth_ = 0;
  std::uint64_t spent_ = 0;
  bool stopped_ = false;
  bool stopped_by_memory_ = false;
  int rejections_ = 0;  // promises that were rejected in this run and that nothing handles
  Js last_rejection_;
  std::exception_ptr thrown_;
  std::string failure_;
};

/// A call from a script to C++.
struct NativeCall {
  JSContext* context;
  JSValue self;
  std::span<JSValue> arguments;
  JSValue datum;  // what `native` was given

  Js argument(std::size_t i) const {
    return i < arguments.size() ? Js::borrow(context, arguments[i]) : Js(context, JS_UNDEFINED);
  }
  Index index() const { return static_cast<Index>(JS_VALUE_GET_INT(datum)); }
  ScriptHost* host() const { return Sandbox::of(context).host(); }
};

/// A JavaScript function that runs `Body`.
template <Js (*Body)(const NativeCall&)>
Js native(JSContext* context, const Js& datum = {}) {
  if (datum.failed()) return datum;
  const auto enter = [](JSContext* caller, JSValue self, int count, JSValue* arguments,
                        int /*magic*/, JSValue* data) {
    const NativeCall call{caller, self, {arguments, static_cast<std::size_t>(count)}, *data};
    return Sandbox::of(caller).serve([&] { return Body(call); });
  };
  JSValue raw_datum = datum.raw();
  return {context, JS_NewCFunctionData(context, enter, 0, 0, 1, &raw_datum)};
}

template <Js (*Body)(const NativeCall&)>
Js native(JSContext* context, Index index) {
  return native<Body>(context, {context, JS_NewInt32(context, static_cast<std::int32_t>(index))});
}

}  // namespace strata::detail::ecmascript
