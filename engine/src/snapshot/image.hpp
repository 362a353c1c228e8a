// The state of a machine by names, free of its chart. Save files and hot reload both go through it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/message.hpp"
#include "strata/view.hpp"

namespace strata::detail {

struct VariableImage {
  Literal held;
  // Only in a reload.
  bool in_place = false;           // a bound member holds it, and need not be written
  std::optional<bool> is_initial;  // whether that is its initial value; nothing if none can tell
};

struct StateImage {
  std::string name;
  Duration elapsed;
  bool leaf = false;
  bool final = false;
  std::optional<std::string> behaviour;  // only in a reload
};

/// What the history states of one state recorded: a child, or if deep every active descendant.
struct HistoryImage {
  std::string state;
  bool deep = false;
  std::vector<std::string> states;
};

/// A transition has no name, so it is described as it was written.
struct AlarmImage {
  std::string state;
  bool cooldown = false;
  std::string event;
  std::string target;
  std::string cond;
  std::string length;
  Duration remaining;
  Duration total;
};

struct PartImage {
  Tag tag = Tag::field;
  std::string name;
  Literal value;
};

struct EventImage {
  std::string name;
  Origin origin = Origin::game;
  std::vector<PartImage> parts;
  Duration remaining;  // of a delayed or a buffered one
  Duration total;
};

struct BehaviourImage {
  std::string state;
  std::string name;
  std::string bytes;
};

struct DatumImage {
  std::string name;
  std::string json;
};

struct Image;

/// An <invoke> of an active state.
struct InvokeImage {
  std::string state;
  std::string element;       // see `invokes_by_name`
  std::uint64_t serial = 0;  // 0 if it failed to start
  bool ended = false;
  std::string id;
  std::string type;
  std::string source;
  std::optional<std::string> parameters;  // as written; only in a reload
  std::vector<Image> chart;               // one, unless it is a service of the game
};

struct Image {
  std::uint64_t structure = 0;  // `ProgramData::structure`
  MachineStatus status = MachineStatus::unstarted;
  std::vector<StateImage> states;  // the active ones, in document order
  std::vector<HistoryImage> history;
  /// A modified variable has its base here. The compiler's own are here while they matter.
  std::map<std::string, VariableImage> variables;
  /// As written: the operands of game:modify, and in a reload the initial values too.
  std::map<std::string, std::string> expressions;
  std::optional<std::vector<DatumImage>> script;
  std::optional<std::uint64_t> random;
  std::uint64_t serial = 0;
  std::vector<AlarmImage> alarms;
  std::vector<EventImage> raised;  // only in a reload, by the states that it exited
  std::vector<EventImage> queued;
  std::vector<EventImage> delayed;
  std::vector<EventImage> buffered;
  std::optional<EventImage> last_event;
  std::vector<BehaviourImage> behaviours;
  std::vector<InvokeImage> invokes;  // those that started come first, in that order
};

struct MemberImage {
  std::uint32_t index = 0;
  Image machine;
};

struct CrowdImage {
  std::vector<std::uint32_t> generations;  // of every seat that has been used
  std::vector<MemberImage> members;        // ascending
  std::uint64_t seed = 0;
};

enum class Purpose : std::uint8_t { save, reload };

/// Takes the images of machines that are at rest.
class Camera {
 public:
  explicit Camera(Purpose purpose) : purpose_(purpose) {}

  Image capture(const Instance& instance, const void* object);

  std::vector<std::string> unsaveable;  // variables of scripts that JSON cannot hold

 private:
  void capture_variables(const Instance& instance, const void* object, Image& image) const;
  void capture_script(const Instance& instance, Image& image);
  void capture_invokes(const Instance& instance, const void* object, Image& image);

  Purpose purpose_;
};

EventImage capture_event(const ChartData& chart, const Message& message);

}  // namespace strata::detail
