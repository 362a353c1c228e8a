// A session's global variables as JSON, for snapshots and save files. A property of a function or
// of a built-in object counts as a variable with a dotted name, such as "Enemy.count".
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "ecmascript/code.hpp"
#include "ecmascript/globals.hpp"

namespace strata::detail::ecmascript {

/// Every member is to be called within `Sandbox::run`.
class SavedData {
 public:
  using Values = std::map<std::string, Js, std::less<>>;

  SavedData(Sandbox& sandbox, const CompiledChart& chart) : sandbox_(sandbox), chart_(chart) {}

  /// Records the variables as a top-level script left them.
  void note_top_level();
  bool saw_top_level() const { return saw_top_level_; }

  /// What tells each global `const` from one that a save could not be restored into.
  std::map<std::string, std::string> describe_constants();

  /// Adds the variables that JSON holds to `data`, and the names of the others to `refused`.
  void write(std::vector<ScriptDatum>& data, std::set<std::string>& refused);

  /// False if some text is no JSON, or does not fit in memory.
  bool parse(std::span<const ScriptDatum> data, Values& values);
  void restore(const Values& values);

 private:
  struct Variable {
    Js value;  // failed for an accessor
    bool constant = false;
    bool fixed = false;  // a property that no load can set, so it must stay as it was declared
  };
  using Variables = std::map<std::string, Variable>;
  struct LexicalAccess {
    Js read;
    Js write;
  };

  Variables variables();
  static void add_globals(const Js& global, Variables& found);
  static void add_properties(const std::string& name, const Js& object, int kinds,
                             Variables& found);
  void add_definition(const std::string& name, const Js& object);
  bool is_definition(const Js& value) const;
  const std::map<std::string, LexicalAccess>& lexicals();
  bool is_from_top_level(const std::string& name, const Variable& variable) const;
  bool is_data(const std::string& name) const;
  VariableHome home(std::string_view name) const;
  Js read(const std::string& name);
  void assign(const std::string& name, const Js& value);
  Js follow(const Js& path, std::uint32_t steps);
  void share(const Js& place, const Js& home);

  Sandbox& sandbox_;
  const CompiledChart& chart_;
  std::map<std::string, LexicalAccess> lexicals_;
  Values definitions_;  // the functions that the top-level scripts left, and their prototypes
  std::set<const void*> definition_identities_;
  Variables declared_;  // as those scripts left them; with a value if a definition or fixed
  bool saw_top_level_ = false;
};

}  // namespace strata::detail::ecmascript
