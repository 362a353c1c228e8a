// Connects the names in a chart to the game's C++.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "strata/detail/adapters.hpp"
#include "strata/detail/padding.hpp"

namespace strata {

/// Every callback takes a `T&` first, and may take a `Context&` last. The bindings also serve the
/// charts that the linked chart invokes. Callables are shared by all machines of a program.
template <class T>
class Bindings {
 public:
  Bindings() { set_.object_bytes = sizeof(T); }

  /// Makes a member the home of a `<data>`: `variable("hp", &Player::stats, &Stats::hp)`. Here and
  /// below, any struct with `x` and `y` serves a vector.
  template <class M, class C, class... Path>
  requires(std::is_function_v<M> ? sizeof...(Path) == 0
                                 : (std::is_member_object_pointer_v<Path>&&...))
      Bindings& variable(std::string_view name, M C::*member, Path... path) {
    if constexpr (std::is_function_v<M>) {
      variable(name, std::mem_fn(member));
    } else if constexpr (requires(T & object) { ((object.*member).*....*path); }) {
      using Leaf = std::remove_reference_t<decltype(((std::declval<T&>().*member).*....*path))>;
      const std::size_t offset = detail::offset_of<T>(member, path...);
      if constexpr (HasXY<Leaf>) {
        add_parts<Leaf>(name, [&]<class Part>(const std::string& full, auto part) {
          add_variable<Part>(full).offset =
              offset + detail::offset_of<std::remove_const_t<Leaf>>(part);
        });
      } else {
        add_variable<Leaf>(name).offset = offset;
      }
    } else {
      static_assert(
          detail::fails<M>,
          "a variable is a member of the T of Bindings<T>, or a path of members from one");
    }
    return *this;
  }

  /// The same for a value behind a pointer; `locate` returns a reference to it. The chart cannot
  /// write through a const reference, and its initial value is then not applied. One that
  /// returns anything but text by value is a getter, and is likewise only read.
  template <class F>
  Bindings& variable(std::string_view name, F locate) {
    if constexpr (detail::Locates<F, T>) {
      using Leaf = std::remove_reference_t<std::invoke_result_t<F&, T&>>;
      if constexpr (HasXY<Leaf>) {
        add_parts<Leaf>(name, [&]<class Part>(const std::string& full, auto part) {
          variable(full, [=](T& object) -> Part& { return std::invoke(locate, object).*part; });
        });
      } else {
        add_variable<Leaf>(name).locate = [locate](void* object) -> void* {
          return const_cast<std::remove_const_t<Leaf>*>(
              &std::invoke(locate, *static_cast<T*>(object)));
        };
      }
    } else if constexpr (detail::Gets<F, T>) {
      add_accessors(name, std::move(locate), nullptr);
    } else {
      static_assert(detail::fails<F>,
                    "a variable's accessor takes the T& of Bindings<T> and returns a reference, or "
                    "takes a const T& and returns a number, a bool, an enum, a Handle or a vector");
    }
    return *this;
  }

  /// A getter with `set(T&, value)`. Neither may call the machine.
  template <detail::Gets<T> Get, class Set>
  requires(!std::is_member_object_pointer_v<Set>) Bindings& variable(std::string_view name, Get get,
                                                                     Set set) {
    using M = detail::Gotten<Get, T>;
    if constexpr (std::is_invocable_v<const Set&, T&, M>) {
      add_accessors(name, std::move(get), std::move(set));
    } else {
      static_assert(detail::fails<Set>,
                    "a variable's setter takes the T& of Bindings<T> and what its getter returns");
    }
    return *this;
  }

  /// Says which C++ value each value of a `<game:enum>` is, so that the order in the chart does not
  /// matter: `enumeration("Mood", {{"calm", Mood::calm}, {"angry", Mood::angry}})`. The manifest of
  /// a generated header does this for its enums.
  Bindings& enumeration(std::string_view name, Payload values) {
    detail::EnumBinding& binding = set_.enums.emplace_back(detail::EnumBinding{std::string(name)});
    for (const Field& field : values)
      binding.values.emplace_back(field.name, field.value.integer());
    return *this;
  }

  /// Implements a `<game:function>` with a member function, a function or a lambda.
  template <class F>
  Bindings& function(std::string_view name, F f) {
    set_.functions.push_back(detail::adapt_function<T>(std::move(f)));
    set_.functions.back().name = name;
    return *this;
  }

  /// Binds the hooks that `B` has, of `enter(T&)`, `exit(T&)`, `step(T&, float)`,
  /// `update(T&, float)` and `handle(T&, const Event&)`, to the states whose game:behaviour or id
  /// is `name`. If `B` has data members, each machine keeps its own copy of `initial` for each
  /// state.
  template <class B>
  Bindings& behaviour(std::string_view name, B initial = {}) {
    static_assert(std::is_trivially_copyable_v<B> && alignof(B) <= alignof(std::uint64_t),
                  "snapshots copy a behaviour's data as bytes");
    set_.behaviours.push_back(
        {std::string(name), detail::adapt_behaviour<T, B>(), std::make_shared<B>(initial)});
    if constexpr (!std::is_empty_v<B>) set_.behaviours.back().data_mask = detail::value_bits<B>();
    return *this;
  }

  /// Binds one hook, which may capture. Hooks of one state run in the order they were bound.
  template <class F>
  Bindings& on_enter(std::string_view name, F f) {
    return add_hook<detail::HookKind::enter>(name, std::move(f));
  }
  template <class F>
  Bindings& on_exit(std::string_view name, F f) {
    return add_hook<detail::HookKind::exit>(name, std::move(f));
  }
  template <class F>
  Bindings& on_step(std::string_view name, F f) {
    return add_hook<detail::HookKind::step>(name, std::move(f));
  }
  template <class F>
  Bindings& on_update(std::string_view name, F f) {
    return add_hook<detail::HookKind::update>(name, std::move(f));
  }
  template <class F>
  Bindings& on_handle(std::string_view name, F f) {
    return add_hook<detail::HookKind::handle>(name, std::move(f));
  }

  /// Handles an action element of the game's own XML namespace with `f(T&, const Request&)`.
  template <class F>
  Bindings& action(std::string_view xml_namespace, std::string_view element, F f) {
    const std::string name = '{' + std::string(xml_namespace) + '}' + std::string(element);
    return add_handler(detail::HandlerKind::action, name, std::move(f));
  }

  /// Delivers each `<send>` of this `type` to `f(T&, const Request&)`, after any delay.
  template <class F>
  Bindings& send_type(std::string_view type, F f) {
    return add_handler(detail::HandlerKind::send, type, std::move(f));
  }

  /// Serves `<invoke>` of this `type`. `start` keeps `request.invocation` to pass to `finish`;
  /// `cancel` runs instead if the state is left first.
  template <class Start, class Cancel>
  Bindings& invoke_type(std::string_view type, Start start, Cancel cancel) {
    add_handler(detail::HandlerKind::invoke, type, std::move(start));
    return add_handler(detail::HandlerKind::cancel, type, std::move(cancel));
  }

  /// The same, with `receive` for the events that the chart sends or forwards to the invocation.
  template <class Start, class Cancel, class Receive>
  Bindings& invoke_type(std::string_view type, Start start, Cancel cancel, Receive receive) {
    invoke_type(type, std::move(start), std::move(cancel));
    return add_handler(detail::HandlerKind::receive, type, std::move(receive));
  }

  /// Takes what a chart sends with `game:to`, after any delay: `f(T& from, Handle to, Message)`.
  /// It is for the game to find that entity and `offer` it the message, now or later.
  template <class F>
  Bindings& router(F f) {
    if constexpr (detail::Takes<F, T&, Handle, Message>) {
      set_.router = [f = std::move(f)](void* object, Handle to, Message message,
                                       Context& context) mutable {
        detail::call_with(context, f, *static_cast<T*>(object), to, std::move(message));
      };
    } else {
      static_assert(detail::fails<F>,
                    "a router takes the T& of Bindings<T>, a Handle and a Message, and may take a "
                    "Context& last");
    }
    return *this;
  }

  /// For tools that run a chart without its game. Unbound functions go to
  /// `on_call(T&, const FunctionInfo&, std::span<const Value>)`, unbound action elements go to
  /// `on_action(T&, const Request&)`, and a game:behaviour or a game:to needs no binding.
  template <class Function, class Action>
  Bindings& stand_in(Function on_call, Action on_action) {
    set_.any_function = [on_call](void* object, const FunctionInfo& info,
                                  std::span<const Value> arguments) -> Value {
      return on_call(*static_cast<T*>(object), info, arguments);
    };
    set_.any_action = detail::adapt_handler<T>(std::move(on_action));
    return *this;
  }

  /// A program, or every name that is missing or has the wrong type.
  Result<Program<T>> link(const Chart& chart, const LinkOptions& options = {}) const {
    const Result<AnyProgram> linked = detail::link(chart, set_, options);
    if (!linked) return linked.diagnostics();
    return {Program<T>(detail::shared_data_of(*linked)), linked.diagnostics()};
  }

  /// A program for each chart. A binding is unused only if none of them uses it, here and in a hot
  /// reload. Each of `manifests` is that of the chart at its position.
  Result<std::vector<Program<T>>> link_all(const std::vector<Chart>& charts,
                                           const LinkOptions& options = {},
                                           const std::vector<Manifest>& manifests = {}) const {
    const auto linked = detail::link_all(charts, set_, options, manifests);
    if (!linked) return linked.diagnostics();
    std::vector<Program<T>> programs;
    for (const AnyProgram& program : *linked)
      programs.emplace_back(detail::shared_data_of(program));
    return {std::move(programs), linked.diagnostics()};
  }

 private:
  friend struct detail::Access;

  template <class Leaf>
  detail::VariableBinding& add_variable(std::string_view name) {
    using M = std::remove_const_t<Leaf>;
    constexpr bool fits = detail::Exchanged<M> && !std::is_same_v<M, std::string_view>;
    static_assert(fits,
                  "a variable is a bool, an integer, an enum, a float, a double, a std::string, a "
                  "Handle or a struct with x and y");
    detail::VariableBinding& binding = set_.variables.emplace_back();
    binding.name = name;
    if constexpr (fits) binding.storage = detail::storage_of<M>();
    binding.read_only = std::is_const_v<Leaf>;
    return binding;
  }

  /// Has `add<Part>(name, member)` bind each part of a vector.
  template <class V, class Add>
  void add_parts(std::string_view name, const Add& add) {
    const auto add_part = [&]<class M, class C>(const char* suffix, M C::*part) {
      add.template operator()<std::conditional_t<std::is_const_v<V>, const M, M>>(
          std::string(name) + suffix, part);
      set_.variables.back().dimensions = detail::width_of<V>;
    };
    add_part(".x", &V::x);
    add_part(".y", &V::y);
    if constexpr (HasZ<V>) add_part(".z", &V::z);
  }

  /// `set` may be nullptr.
  template <class Get, class Set>
  void add_accessors(std::string_view name, Get get, Set set) {
    using M = detail::Gotten<Get, T>;
    if constexpr (HasXY<M>) {
      add_parts<M>(name, [&]<class Part>(const std::string& full, auto part) {
        const auto get_part = [=](const T& object) { return std::invoke(get, object).*part; };
        if constexpr (std::is_null_pointer_v<Set>) {
          add_accessors(full, get_part, nullptr);
        } else {
          add_accessors(full, get_part, [=](T& object, Part value) {
            M vector = std::invoke(get, std::as_const(object));
            vector.*part = value;
            std::invoke(set, object, vector);
          });
        }
      });
    } else {
      detail::VariableBinding& binding = add_variable<M>(name);
      binding.get = [get](const void* object) {
        return detail::held<M>(std::invoke(get, *static_cast<const T*>(object)));
      };
      binding.read_only = std::is_null_pointer_v<Set>;
      if constexpr (!std::is_null_pointer_v<Set>)
        binding.set = [set](void* object, Value value) {
          std::invoke(set, *static_cast<T*>(object), detail::from_value<M>(value));
        };
    }
  }

  template <detail::HookKind Kind, class F>
  Bindings& add_hook(std::string_view name, F f) {
    set_.behaviours.push_back({std::string(name),
                               {detail::adapt_hook<Kind, T, F, detail::CallClosure, false>()},
                               std::make_shared<F>(std::move(f))});
    return *this;
  }

  template <class F>
  Bindings& add_handler(detail::HandlerKind kind, std::string_view name, F f) {
    set_.handlers.push_back({kind, std::string(name), detail::adapt_handler<T>(std::move(f))});
    return *this;
  }

  detail::BindingSet set_;
};

}  // namespace strata
