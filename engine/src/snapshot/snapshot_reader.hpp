// Reads what `walk_session` wrote: once to check all of it, and once more to put it in place.
#pragma once

#include <memory>
#include <vector>

#include "base/hash.hpp"
#include "chart/walk.hpp"
#include "run/extras.hpp"
#include "snapshot/words.hpp"

namespace strata::detail::inline snapshot {

/// The part of a session that has a fixed size, still in the snapshot.
struct SessionHead {
  const Node* node = nullptr;
  const std::byte* configuration = nullptr;
  const std::byte* block = nullptr;  // null if it is in place already
  std::int64_t wake = 0;
  bool grown = false;  // the state of its Extras follows
};

/// Whether a machine cannot run without Extras.
inline bool needs_extras(const ProgramData& program) {
  return program.string_count > 0 || program.script != nullptr;
}

/// Gives a machine the state of `head`, and no other.
void install(const SessionHead& head, Instance& instance);

/// Ends a restore, by telling the observers.
void finish_restore(Instance& instance, void* object);

/// With a null `target` it only checks. Whatever can fail is done then, and kept for the second
/// reading.
class SnapshotReader : public WordReader {
 public:
  using WordReader::WordReader;

  /// Goes back to where `position` was copied from this reader.
  void rewind(const WordReader& position) { static_cast<WordReader&>(*this) = position; }

  std::int64_t time() {
    const Word64 value = word();
    const bool in_range =
        check(value <= Word64{Duration::max_nanoseconds}, "a time is out of range");
    return in_range ? static_cast<std::int64_t>(value) : 0;
  }
  /// The node for a status and the configuration that goes with it; `uncached` if none is interned.
  void read_node(const ProgramData& program, Word64 status, SessionHead& head);
  SessionHead read_head(const ProgramData& program, std::int64_t now);
  void read_extras(const ProgramData& program, const SessionHead& head, std::int64_t now,
                   Instance* target, std::size_t depth = 0);
  void read_session(const ProgramData& program, std::int64_t now, Instance* target,
                    std::size_t depth = 0);

 private:
  template <class Record>
  Record read_fields() {
    Record record;
    Record::for_each(
        Overloaded{[&](const char* /*key*/, bool& value) { value = flag(); },
                   [&](const char* /*key*/, std::string_view& value) { value = text(); },
                   [&](const char* /*key*/, Word64& value) {
                     check((value = word()) <= largest_serial, "a serial is out of range");
                   }},
        record);
    return record;
  }
  void read_message(const ChartData& chart, PackedEvent& message);
  void read_events(const ProgramData& program, std::int64_t now, Extras* target);
  void read_data(const ProgramData& program, bool started, Extras* target);
  void read_child(const ProgramData& program, const SessionHead& head, std::int64_t now,
                  Child* target, std::size_t depth);
  std::shared_ptr<const ProgramData> child_program(const ProgramData& parent, const Invoke& invoke,
                                                   std::string_view source, bool checking);

  std::size_t children_ = 0;  // below the present machine
  std::vector<std::unique_ptr<ScriptSession>> scripts_;
  std::size_t scripts_used_ = 0;
  std::vector<std::shared_ptr<const ProgramData>> loaded_;
  std::size_t loaded_used_ = 0;
};

}  // namespace strata::detail::inline snapshot
