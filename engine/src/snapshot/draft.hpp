// From an image to a machine, in two steps. Drafting builds a new machine aside, runs no user code
// and may fail. Arriving does what is left once that machine has taken the place of the old one.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "snapshot/matching.hpp"
#include "snapshot/state.hpp"

namespace strata::detail {

/// What a load or a reload has to tell. A crowd's members share one, so each loss is told once.
class Notes {
 public:
  explicit Notes(std::string_view file) : file_(file) {}

  void lose(std::string what);
  /// Whether further losses would go untold.
  bool is_full() const;
  /// Only the first counts.
  void fail(std::string why);
  bool failed() const { return !error_.empty(); }

  /// The error alone, if there is one.
  std::vector<Diagnostic> diagnostics(std::string_view error_code) const;

 private:
  std::string file_;
  std::vector<std::string> losses_;
  std::string error_;
};

/// What is left to do for one session.
struct Arrival {
  Child* child = nullptr;                         // null for the root
  std::vector<std::pair<Index, Literal>> stores;  // to variables that are bound or modified
  std::vector<Block> blocks;  // initial values, operands and alarms that are new or were edited
  std::vector<Index> configuration;  // empty unless states are to be entered
  std::vector<Entry> entries;
  std::vector<Index> invokes;  // new ones, of states that stay
  bool lost_states = false;
  std::vector<Arrival> children;
};

/// Fills `core`, a new machine whose clock has been set.
Arrival draft(const Image& image, Core& core, Purpose purpose, Notes& notes);

/// The part of drafting that concerns variables, behaviours and scripts. `states` stay active.
void draft_data(const Image& image, std::span<const Index> states, Instance& instance,
                Arrival& arrival, Notes& notes);

/// The program of a saved invocation in an edited chart; null for a service. Fails if that chart
/// does not load.
Result<std::shared_ptr<const ProgramData>> program_for(const InvokeImage& image,
                                                       const ProgramData& parent, Index invoke);

// transfer.cpp
/// Exits the states and cancels the invocations that `next` has no place for, on the old program.
/// Returns whether there were any. The configuration may be left incomplete.
bool depart(Run& run, const Image& image, const ProgramData& next);
/// Takes `image` again after a departure, which may have changed any data.
void recapture(Image& image, Camera& camera, const Instance& instance, const void* object);
/// Writes the variables, tells the observers, and enters the states that are missing.
void arrive(Run& run, const Arrival& arrival, Notes& notes);
/// Passes the observers of a machine to the one that replaces it.
void pass_observers(const Instance& from, Instance& to);
/// Whether a reload would fail for lack of memory for scripts. It exits nothing.
bool would_fail(const Instance& instance, const void* object,
                const std::shared_ptr<const ProgramData>& next, Notes& notes);
/// The result of a reload onto `program`.
Result<AnyProgram> report_reload(const Result<AnyProgram>& program, const Camera& camera,
                                 Notes& notes);

/// Replace the state with that of an image; after `notes.failed()`, nothing has changed.
Outcome load_image(Core& core, void* object, const Image& image, Duration time, Notes& notes);
Outcome load_image(CrowdData& crowd, Objects objects, const CrowdImage& image, Duration time,
                   Notes& notes);
/// Why not every member can be captured; null if they can.
const char* obstacle(const CrowdCore& core, Objects objects);
CrowdImage capture_crowd(const CrowdData& crowd, Objects objects, Camera& camera);

}  // namespace strata::detail
