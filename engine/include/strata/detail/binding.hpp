// Bindings with the game's types erased. Not for games to use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "strata/context.hpp"
#include "strata/message.hpp"
#include "strata/program.hpp"

namespace strata::detail {

/// How a variable lies in memory.
enum class Storage : std::uint8_t {
  boolean,
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  f32,
  f64,
  string,
  handle,
};

struct VariableBinding {
  std::string name;
  Storage storage = Storage::f64;
  bool read_only = false;
  std::uint8_t dimensions = 0;         // of the vector that it is a part of
  std::size_t offset = 0;              // in the object, unless `locate` or `get` is set
  std::function<void*(void*)> locate;  // for a variable behind a pointer
  std::function<Value(const void*)> get;
  std::function<void(void*, Value)> set;
};

struct FunctionBinding {
  std::string name;
  std::vector<Storage> parameters;
  Type result = Type::none;
  bool returns_f32 = false;
  Value (*call)(void* closure, void* object, Context& context, const Value* arguments) = nullptr;
  std::shared_ptr<void> closure;
};

struct EnumBinding {
  std::string name;
  std::vector<std::pair<std::string, std::int64_t>> values;
};

enum class HookKind : std::uint8_t { enter, exit, step, update, handle };

using HookCall = Response (*)(void* closure, void* object, Context& context, float dt);

/// A hook's closure, or the data of member 0 and the bytes from there to the next member's.
struct HookData {
  void* first = nullptr;
  std::size_t stride = 0;
};

/// Calls one hook on `objects[members[i]]` for each i, until `interrupted`. It sets `called` to how
/// many calls it began.
using HookLoop = void (*)(HookData data, void* objects, std::span<const std::uint16_t> members,
                          float dt, const bool& interrupted, std::size_t& called);

struct HookBinding {
  HookKind kind = HookKind::enter;
  HookCall call = nullptr;
  HookLoop loop = nullptr;  // null when it needs a Context
};

struct BehaviourBinding {
  std::string name;
  std::vector<HookBinding> hooks;
  std::shared_ptr<void> closure;  // if it has data, what each machine's copy starts as
  /// A byte for each byte of its data, with the bits set that are not padding.
  std::vector<unsigned char> data_mask;
};

using Handler = std::function<void(void* object, const Request& request, Context& context)>;

enum class HandlerKind : std::uint8_t { action, send, invoke, cancel, receive };

struct HandlerBinding {
  HandlerKind kind = HandlerKind::action;
  std::string name;  // "{namespace}element" for an action, else the `type`
  Handler call;
};

struct BindingSet {
  std::size_t object_bytes = 0;
  std::vector<VariableBinding> variables;
  std::vector<FunctionBinding> functions;
  std::vector<EnumBinding> enums;
  std::vector<BehaviourBinding> behaviours;
  std::vector<HandlerBinding> handlers;
  std::function<Value(void* object, const FunctionInfo&, std::span<const Value>)> any_function;
  Handler any_action;
  std::function<void(void* object, Handle to, Message message, Context& context)> router;
  std::optional<double> (*fixed_roll)(const void* object) = nullptr;  // in place of Math.random()
};

inline namespace linker {

Result<AnyProgram> link(const Chart& chart, const BindingSet& bindings, const LinkOptions& options);
Result<std::vector<AnyProgram>> link_all(std::span<const Chart> charts, const BindingSet& bindings,
                                         const LinkOptions& options,
                                         std::span<const Manifest> manifests);

/// For a new machine or crowd: a different one at each call, the first being 0.
std::uint64_t next_seed(const ProgramData& program);

}  // namespace linker
}  // namespace strata::detail
