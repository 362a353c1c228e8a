// Save files: JSON by names, which still loads after the chart was edited. Link strata::save.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "strata/crowd.hpp"
#include "strata/machine.hpp"

namespace strata {

/// How the text of every save begins.
inline constexpr std::string_view save_signature = R"({"format": "strata-save")";

namespace detail::inline save {

Result<std::string> save_text(const MachineCore& core, const void* object);
Result<std::string> save_text(const CrowdCore& core, Objects objects);
Result<Outcome> load_save(MachineCore& core, void* object, const Result<std::string>& text,
                          std::string_view name);
Result<Outcome> load_save(CrowdCore& core, Objects objects, const Result<std::string>& text,
                          std::string_view name);
Result<std::size_t> write_save(std::string_view path, const Result<std::string>& text);
Result<std::string> read_save(std::string_view path);

}  // namespace detail::inline save

/// The machine's state, with the value of every <data>, bound or not. Fails inside the machine's
/// own callbacks, and for script data that JSON cannot hold ("unsaveable-data").
template <class T>
Result<std::string> save_to_text(const Machine<T>& machine, const T& object) {
  return detail::save_text(detail::core_of(machine), std::addressof(object));
}

/// Replaces whatever is at the UTF-8 `path` in one step, or else leaves it as it was
/// ("unwritable-file"). Returns the number of bytes.
template <class T>
Result<std::size_t> save_to_file(const Machine<T>& machine, const T& object,
                                 std::string_view path) {
  return detail::write_save(path, save_to_text(machine, object));
}

/// Replaces the state of a machine, started or not, and writes the saved values of bound members.
/// Exits nothing, and enters only states that an edit of the chart made necessary. Each thing that
/// could not be kept is a warning ("not-kept"). After an error ("bad-save", "foreign-save",
/// "newer-save"), nothing has changed. `name` is the file that diagnostics show.
template <class T>
Result<Outcome> load_from_text(Machine<T>& machine, T& object, std::string text,
                               std::string_view name = "save") {
  return detail::load_save(detail::core_of(machine), std::addressof(object), std::move(text), name);
}

/// A file that cannot be read gives "unreadable-file".
template <class T>
Result<Outcome> load_from_file(Machine<T>& machine, T& object, std::string_view path) {
  return detail::load_save(detail::core_of(machine), std::addressof(object),
                           detail::read_save(path), path);
}

/// The same four for a crowd. Loading needs an object at the index of every saved member, and makes
/// the saved members' handles valid again.
template <class T>
Result<std::string> save_to_text(const Crowd<T>& crowd,
                                 std::type_identity_t<ObjectSpan<const T>> objects) {
  return detail::save_text(detail::core_of(crowd), detail::erased(objects));
}

template <class T>
Result<std::size_t> save_to_file(const Crowd<T>& crowd,
                                 std::type_identity_t<ObjectSpan<const T>> objects,
                                 std::string_view path) {
  return detail::write_save(path, save_to_text(crowd, objects));
}

template <class T>
Result<Outcome> load_from_text(Crowd<T>& crowd, std::type_identity_t<ObjectSpan<T>> objects,
                               std::string text, std::string_view name = "save") {
  return detail::load_save(detail::core_of(crowd), detail::erased(objects), std::move(text), name);
}

template <class T>
Result<Outcome> load_from_file(Crowd<T>& crowd, std::type_identity_t<ObjectSpan<T>> objects,
                               std::string_view path) {
  return detail::load_save(detail::core_of(crowd), detail::erased(objects), detail::read_save(path),
                           path);
}

/// A message that is still on its way, for a game to save with its own queue.
std::string save_to_text(const Message& message);
Result<Message> load_message(std::string_view text, std::string_view name = "save");

}  // namespace strata
