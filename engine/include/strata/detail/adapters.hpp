// Turns the game's members and callables into erased bindings. Not for games to use.
#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "strata/detail/binding.hpp"

namespace strata::detail {

/// What a chart and the game can pass to each other.
template <class M>
concept Exchanged = std::is_integral_v<M> || std::is_enum_v<M> || std::is_same_v<M, float> ||
    std::is_same_v<M, double> || std::is_same_v<M, std::string> ||
    std::is_same_v<M, std::string_view> || std::is_same_v<M, Handle>;

template <class R>
concept Returnable =
    std::is_void_v<R> || Exchanged<R> || std::is_convertible_v<R, std::string_view>;

/// False, but only once the template that asserts it is instantiated.
template <class>
inline constexpr bool fails = false;

template <Exchanged M>
constexpr Storage storage_of() {
  if constexpr (std::is_enum_v<M>) {
    return storage_of<std::underlying_type_t<M>>();
  } else if constexpr (std::is_same_v<M, bool>) {
    return Storage::boolean;
  } else if constexpr (std::is_integral_v<M>) {
    return static_cast<Storage>(1 + 2 * std::countr_zero(sizeof(M)) +
                                (std::is_signed_v<M> ? 0 : 1));
  } else if constexpr (std::is_floating_point_v<M>) {
    return std::is_same_v<M, float> ? Storage::f32 : Storage::f64;
  } else {
    return std::is_same_v<M, Handle> ? Storage::handle : Storage::string;
  }
}

constexpr Type type_of(Storage storage) {
  if (storage == Storage::boolean) return Type::boolean;
  if (storage == Storage::string) return Type::string;
  if (storage == Storage::handle) return Type::handle;
  return storage >= Storage::f32 ? Type::real : Type::integer;
}

/// The engine has checked that `value` has the right type and is in range.
template <class M>
M from_value(const Value& value) {
  if constexpr (std::is_enum_v<M>) {
    return static_cast<M>(from_value<std::underlying_type_t<M>>(value));
  } else if constexpr (std::is_integral_v<M>) {
    return static_cast<M>(value.integer());
  } else if constexpr (std::is_floating_point_v<M>) {
    return static_cast<M>(value.number());
  } else if constexpr (std::is_same_v<M, Handle>) {
    return value.handle();
  } else {
    return M(value.text());
  }
}

/// How many of a chart's arguments a C++ parameter takes.
template <class M>
inline constexpr std::size_t width_of = HasZ<M>    ? 3
                                        : HasXY<M> ? 2
                                                   : 1;

template <class M>
M from_arguments(const Value* first) {
  if constexpr (HasXY<M>) {
    M vector{};
    vector.x = from_value<decltype(M::x)>(first[0]);
    vector.y = from_value<decltype(M::y)>(first[1]);
    if constexpr (HasZ<M>) vector.z = from_value<decltype(M::z)>(first[2]);
    return vector;
  } else {
    return from_value<M>(*first);
  }
}

template <class M>
constexpr Storage storage_of_part() {
  if constexpr (HasXY<M>) {
    return storage_of<decltype(M::x)>();
  } else {
    return storage_of<M>();
  }
}

/// A number as a running chart holds it, which for a handle is an int.
template <class M>
Value held(const M& number) {
  if constexpr (std::is_same_v<M, Handle>) {
    return number.template as<std::int64_t>();
  } else {
    return number;
  }
}

template <class M>
Value to_value(const M& result, Context& context) {
  if constexpr (std::is_arithmetic_v<M> || std::is_enum_v<M> || std::is_same_v<M, Handle>) {
    return held(result);
  } else {
    return context.keep(result);
  }
}

/// Whether an `F` can be called with these arguments, with or without a Context after them.
template <class F, class... A>
concept Takes = std::is_invocable_v<F&, A...> || std::is_invocable_v<F&, A..., Context&>;

/// Calls `f(arguments..., context)`, or without the context if `f` does not take one.
template <class F, class... Arguments>
decltype(auto) call_with(Context& context, F&& f, Arguments&&... arguments) {
  if constexpr (std::is_invocable_v<F, Arguments...>) {
    return std::invoke(f, std::forward<Arguments>(arguments)...);
  } else {
    return std::invoke(f, std::forward<Arguments>(arguments)..., context);
  }
}

template <class F, class T>
concept Locates = std::is_lvalue_reference_v<std::invoke_result_t<F&, T&>>;

template <class F, class T>
using Gotten = std::decay_t<std::invoke_result_t<const F&, const T&>>;

template <class F, class T>
concept Gets = std::is_arithmetic_v<Gotten<F, T>> || std::is_enum_v<Gotten<F, T>> ||
    std::is_same_v<Gotten<F, T>, Handle> || HasXY<Gotten<F, T>>;

template <class F, class... A>
using ResultOf = std::decay_t<decltype(call_with(std::declval<Context&>(), std::declval<F&>(),
                                                 std::declval<A>()...))>;

template <class... Types>
struct List {};

// The parameters of a callable, after the object.
template <class R, class Object, class... P>
List<P...> parameters_of(std::function<R(Object, P...)>*);
template <class F>
auto parameters_of(const F& f)
    -> decltype(parameters_of(static_cast<decltype(std::function(f))*>(nullptr)));
template <class R, class C, class... P>
List<P...> parameters_of(R (C::*)(P...));
template <class R, class C, class... P>
List<P...> parameters_of(R (C::*)(P...) const);

template <std::size_t Parameter, class... All>
inline constexpr std::size_t first_argument = [] {
  std::size_t first = 0;
  std::size_t at = 0;
  ((first += at++ < Parameter ? width_of<All> : 0), ...);
  return first;
}();

template <class T, class R, class... Kept, class F>
FunctionBinding erase_function(F f) {
  FunctionBinding binding;
  (binding.parameters.insert(binding.parameters.end(), width_of<Kept>, storage_of_part<Kept>()),
   ...);
  if constexpr (std::is_convertible_v<R, std::string_view>) {
    binding.result = Type::string;
  } else if constexpr (!std::is_void_v<R>) {
    binding.result = type_of(storage_of<R>());
    binding.returns_f32 = std::is_same_v<R, float>;
  }
  binding.closure = std::make_shared<F>(std::move(f));
  binding.call = [](void* closure, void* object, Context& context, const Value* arguments) {
    const auto call = [&]<std::size_t... I>(std::index_sequence<I...>)->decltype(auto) {
      return call_with(context, *static_cast<F*>(closure), *static_cast<T*>(object),
                       from_arguments<Kept>(arguments + first_argument<I, Kept...>)...);
    };
    if constexpr (std::is_void_v<R>) {
      call(std::index_sequence_for<Kept...>{});
      return Value();
    } else {
      return to_value<R>(call(std::index_sequence_for<Kept...>{}), context);
    }
  };
  return binding;
}

// Here and below, a branch that a static_assert rules out is not compiled, so that the assertion is
// the only error.
template <class T, class F, class... Kept>
FunctionBinding adapt_function(F f, List<> /*rest*/, List<Kept...> /*kept*/) {
  FunctionBinding binding;
  if constexpr (!((Exchanged<Kept> || HasXY<Kept>)&&...)) {
    static_assert(fails<F>,
                  "a function's parameters are bool, integers, enums, float, double, "
                  "std::string, std::string_view, Handle or structs with x and y");
  } else if constexpr (!Takes<F, T&, Kept...>) {
    static_assert(fails<F>,
                  "a function takes the T& of Bindings<T> first, then the chart's "
                  "arguments by value or const reference, and may take a Context& last");
  } else if constexpr (!Returnable<ResultOf<F, T&, Kept...>>) {
    static_assert(
        fails<F>,
        "a function returns void, bool, an integer, an enum, float, double, text or a Handle");
  } else {
    binding = erase_function<T, ResultOf<F, T&, Kept...>, Kept...>(std::move(f));
  }
  return binding;
}

template <class T, class F, class Next, class... Rest, class... Kept>
FunctionBinding adapt_function(F f, List<Next, Rest...> /*rest*/, List<Kept...> kept) {
  if constexpr (std::is_same_v<std::decay_t<Next>, Context>) {
    return adapt_function<T>(std::move(f), List<Rest...>{}, kept);
  } else {
    return adapt_function<T>(std::move(f), List<Rest...>{}, List<Kept..., std::decay_t<Next>>{});
  }
}

template <class T, class F>
FunctionBinding adapt_function(F f) {
  if constexpr (requires { parameters_of(f); }) {
    return adapt_function<T>(std::move(f), decltype(parameters_of(f)){}, List<>{});
  } else {
    static_assert(fails<F>,
                  "a function takes the T& of Bindings<T> first, and names the type of "
                  "each parameter: it cannot be overloaded or use auto");
    return {};
  }
}

/// Counts in a register, and reports the count even when an exception ends the loop.
struct Progress {
  ~Progress() { report = count; }

  std::size_t& report;
  std::size_t count = 0;
};

template <class F, class... A>
concept Responds = Takes<F, A...> && std::is_convertible_v<ResultOf<F, A...>, Response>;

/// `Call` is an empty callable that takes the closure, then whatever the game's hook takes.
template <HookKind Kind, class T, class Closure, class Call, bool HasData>
HookBinding adapt_hook() {
  HookBinding hook{.kind = Kind};
  constexpr bool is_timed = Kind == HookKind::step || Kind == HookKind::update;
  constexpr bool is_plain = Kind == HookKind::enter || Kind == HookKind::exit;
  if constexpr (is_plain && !Takes<Call, Closure&, T&>) {
    static_assert(
        fails<Closure>,
        "an enter or exit hook takes the T& of Bindings<T>, and may take a Context& last");
  } else if constexpr (is_timed && !Takes<Call, Closure&, T&, float>) {
    static_assert(fails<Closure>,
                  "a step or update hook takes the T& of Bindings<T> and a float dt, and may take "
                  "a Context& last");
  } else if constexpr (Kind == HookKind::handle && !Responds<Call, Closure&, T&, const Event&>) {
    static_assert(fails<Closure>,
                  "a handle hook takes the T& of Bindings<T> and a const Event&, may take a "
                  "Context& last, and returns a Response");
  } else if constexpr (Kind == HookKind::handle) {
    hook.call = [](void* closure, void* object, Context& context, float /*dt*/) -> Response {
      return call_with(context, Call{}, *static_cast<Closure*>(closure), *static_cast<T*>(object),
                       context.event());
    };
  } else if constexpr (is_plain) {
    hook.call = [](void* closure, void* object, Context& context, float /*dt*/) {
      call_with(context, Call{}, *static_cast<Closure*>(closure), *static_cast<T*>(object));
      return Response::pass;
    };
  } else {
    hook.call = [](void* closure, void* object, Context& context, float dt) {
      call_with(context, Call{}, *static_cast<Closure*>(closure), *static_cast<T*>(object), dt);
      return Response::pass;
    };
    if constexpr (std::is_invocable_v<Call, Closure&, T&, float>) {
      hook.loop = [](HookData data, void* objects, std::span<const std::uint16_t> members, float dt,
                     const bool& interrupted, std::size_t& called) {
        for (Progress done{called}; done.count < members.size() && !interrupted;) {
          const std::size_t member = members[done.count++];
          void* const own =
              static_cast<std::byte*>(data.first) + (HasData ? member * data.stride : 0);
          Call{}(*static_cast<Closure*>(own), static_cast<T*>(objects)[member], dt);
        }
      };
    }
  }
  return hook;
}

// One callable for each way to reach a hook. Their return types let adapt_hook test signatures.
struct CallClosure {
  template <class F, class... A>
  auto operator()(F& f, A&&... a) const -> std::invoke_result_t<F&, A...> {
    return std::invoke(f, std::forward<A>(a)...);
  }
};
struct CallEnter {
  auto operator()(auto& b, auto&&... a) const -> decltype(b.enter(a...)) { return b.enter(a...); }
};
struct CallExit {
  auto operator()(auto& b, auto&&... a) const -> decltype(b.exit(a...)) { return b.exit(a...); }
};
struct CallStep {
  auto operator()(auto& b, auto&&... a) const -> decltype(b.step(a...)) { return b.step(a...); }
};
struct CallUpdate {
  auto operator()(auto& b, auto&&... a) const -> decltype(b.update(a...)) { return b.update(a...); }
};
struct CallHandle {
  auto operator()(auto& b, auto&&... a) const -> decltype(b.handle(a...)) { return b.handle(a...); }
};

/// A member that has a hook's name counts even when its signature is wrong, so that the mistake
/// fails to compile instead of being ignored.
template <class T, class B>
std::vector<HookBinding> adapt_behaviour() {
  constexpr bool has_data = !std::is_empty_v<B>;
  std::vector<HookBinding> hooks;
  if constexpr (Takes<CallEnter, B&, T&> || requires { &B::enter; })
    hooks.push_back(adapt_hook<HookKind::enter, T, B, CallEnter, has_data>());
  if constexpr (Takes<CallExit, B&, T&> || requires { &B::exit; })
    hooks.push_back(adapt_hook<HookKind::exit, T, B, CallExit, has_data>());
  if constexpr (Takes<CallStep, B&, T&, float> || requires { &B::step; })
    hooks.push_back(adapt_hook<HookKind::step, T, B, CallStep, has_data>());
  if constexpr (Takes<CallUpdate, B&, T&, float> || requires { &B::update; })
    hooks.push_back(adapt_hook<HookKind::update, T, B, CallUpdate, has_data>());
  if constexpr (Takes<CallHandle, B&, T&, const Event&> || requires { &B::handle; })
    hooks.push_back(adapt_hook<HookKind::handle, T, B, CallHandle, has_data>());
  return hooks;
}

template <class T, class F>
Handler adapt_handler(F f) {
  if constexpr (Takes<F, T&, const Request&>) {
    return [f = std::move(f)](void* object, const Request& request, Context& context) mutable {
      call_with(context, f, *static_cast<T*>(object), request);
    };
  } else {
    static_assert(
        fails<F>,
        "a handler takes the T& of Bindings<T> and a const Request&, and may take a Context& last");
    return {};
  }
}

/// Where a chain of member pointers leads in a `T`. Standard C++ can tell only from an object, and
/// linking has none. The Itanium and the Microsoft ABI both store such a pointer as that offset.
template <class T, class M, class C, class... Path>
std::size_t offset_of(M C::*first, Path... path) {
  M T::*const member = first;  // fails to compile for a virtual base, whose offset varies
#ifdef _MSC_VER
  std::int32_t offset = 0;
#else
  std::ptrdiff_t offset = 0;
  static_assert(sizeof member == sizeof offset);
#endif
  std::memcpy(&offset, &member, sizeof offset);
  if constexpr (sizeof...(Path) > 0)
    offset += static_cast<decltype(offset)>(offset_of<std::remove_const_t<M>>(path...));
  return static_cast<std::size_t>(offset);
}

}  // namespace strata::detail
