#include "analysis/lint/names.hpp"

#include <algorithm>
#include <map>

#include "analysis/common/structure.hpp"
#include "chart/walk.hpp"

namespace strata::detail::analysis::inline lint {
namespace {

using Names = std::vector<std::string_view>;

// Each suggestion looks through all the names of its kind.
constexpr std::size_t most_suggestions = 200;

class NameLint {
 public:
  NameLint(const ChartData& chart, const Kin& kin, Findings& findings)
      : chart_(chart),
        kin_(kin),
        findings_(findings),
        is_made_(chart.events.size()),
        takers_(chart.events.size()) {
    for (const Invoke& invoke : chart.invokes) {
      invoke_ids_.push_back(invoke.id);
      if (invoke.chart != nullptr && !replies_.contains(invoke.chart))
        replies_[invoke.chart] = all_replies(*invoke.chart);
    }
    for (const auto& [child, replies] : replies_)
      for (const std::string_view event : replies.events) note_made(chart.closest_event(event));
    for_each_action(chart, [&](const Action& action) {
      note_made(own_event(action));
      const auto* send = std::get_if<Send>(&action.what);
      if (send != nullptr) send_ids_.insert(send->id);
    });
    for (Index index = 0; index < chart.transitions.size(); ++index)
      for (const Index event : chart.transitions[index].events) takers_[event].push_back(index);
    for (Index event = 1; event < chart.events.size(); ++event) {
      const EventEntry& info = chart.events[event];
      if (!takers_[event].empty() && !is_made_[event] &&
          (!info.declared || info.kind == Ownership::private_))
        awaited_.push_back(info.name);
    }
  }

  void run() {
    for (Index event = 1; event < chart_.events.size(); ++event)
      if (!takers_[event].empty() && !is_made_[event] && !chart_.events[event].declared)
        check_descriptor(event);
    for_each_action(chart_, [&](const Action& action) {
      if (const Index event = own_event(action); event != no_index)
        check_taken(event, action.place);
      if (const auto* send = std::get_if<Send>(&action.what)) check_target(*send, action.place);
      if (const auto* cancel = std::get_if<Cancel>(&action.what))
        check_cancel(*cancel, action.place);
    });
    for (const Invoke& invoke : chart_.invokes)
      if (invoke.chart != nullptr)
        for (const std::string_view event : replies_[invoke.chart].events)
          check_reply(event, invoke.place);
  }

 private:
  /// The event that an action gives the chart itself, or no_index.
  static Index own_event(const Action& action) {
    if (const auto* raise = std::get_if<Raise>(&action.what)) return raise->event;
    const auto* send = std::get_if<Send>(&action.what);
    if (send == nullptr || !send->to.absent() ||
        !is_scxml_send_type(literal_text(send->type).value_or("?")))
      return no_index;
    const auto target = literal_text(send->target);
    return target == "" || target == "#_internal" ? send->event : no_index;
  }

  void note_made(Index event) {
    for (; event != no_index; event = chart_.events[event].prefix) is_made_[event] = true;
  }

  std::string suggest(std::string_view name, const Names& names) {
    return suggestions_++ < most_suggestions ? did_you_mean(name, names) : "";
  }

  void explain(Index event, const std::string& code, const std::string& message) {
    for (const Index transition : takers_[event]) {
      if (chart_.transitions[transition].events.size() == 1)
        findings_.explain(transition, code, message);
      else
        findings_.warn(chart_.transitions[transition].place, code, message);
    }
  }

  void check_descriptor(Index event) {
    const std::string& name = chart_.events[event].name;
    if ((name + '.').starts_with(invoke_done_prefix)) return check_end(event);
    if (!name.starts_with("done.") && !name.starts_with("error.")) return;
    // The standard's own events, as people get them wrong.
    const std::string_view family =
        std::string_view(name).substr(0, name.find('.', name.find('.') + 1));
    const Names families{"done.state", "done.invoke", "error.execution", "error.communication",
                         "error.platform"};
    if (std::find(families.begin(), families.end(), family) != families.end()) return;
    const std::string_view id = std::string_view(name).substr(name.find('.') + 1);
    std::string hint = suggest(family, families);
    if (name.starts_with("done.") && chart_.state_names.find(id) != no_index)
      hint = join("; did you mean '", done_prefix, id, "'?");
    if (name.starts_with("done.") &&
        std::find(invoke_ids_.begin(), invoke_ids_.end(), id) != invoke_ids_.end())
      hint = join("; did you mean '", invoke_done_prefix, id, "'?");
    if (!hint.empty()) explain(event, "misspelt-event", join("nothing sends '", name, "'", hint));
  }

  void check_end(Index event) {
    const std::string& name = chart_.events[event].name;
    const Invoke* endless = nullptr;
    for (const Invoke& invoke : chart_.invokes) {
      if (!may_tell_end_of(chart_, invoke, name)) continue;
      if (!kin_.endless.contains(invoke.chart)) return;
      endless = &invoke;
    }
    const std::string id = name.substr(std::min(name.size(), invoke_done_prefix.size()));
    if (endless == nullptr)
      return explain(
          event, "unknown-invoke",
          join("'", name, "' never comes, since ",
               id.empty() ? "the chart invokes nothing" : join("no <invoke> has the id '", id, "'"),
               suggest(id, invoke_ids_)));
    explain(event, "never-done",
            join("'", name, "' never comes, since the chart that ", findings_.state(endless->state),
                 " invokes cannot reach a top-level <final>; give it a way to one"));
  }

  void check_target(const Send& send, Place place) {
    const std::string_view target = literal_text(send.target).value_or("");
    if (!target.starts_with("#_") || target == "#_internal" || target == "#_parent" ||
        target.starts_with("#_scxml_") ||
        !is_scxml_send_type(literal_text(send.type).value_or("?")))
      return;
    const std::vector<Index> receivers = receivers_of(chart_, send);
    for (const Index receiver : receivers)
      if (const ChartData* child = chart_.invokes[receiver].chart;
          child != nullptr && send.event != no_index)
        check_received(*child, chart_.events[send.event].name, place);
    if (!receivers.empty()) return;
    Names known = invoke_ids_;
    known.insert(known.end(), {"parent", "internal"});
    findings_.warn(place, "unknown-invoke",
                   join("nothing can be running at '", target, "', since no <invoke> has the id '",
                        target.substr(2), "'", suggest(target.substr(2), known)));
  }

  void check_cancel(const Cancel& cancel, Place place) {
    const std::string_view id = literal_text(cancel.id).value_or("");
    if (id.empty() || id.starts_with("send.") || send_ids_.contains(id)) return;
    findings_.warn(place, "unknown-send",
                   join("this cancels nothing, since no <send> has the id '", id, "'",
                        suggest(id, Names(send_ids_.begin(), send_ids_.end()))));
  }

  static bool takes(const ChartData& chart, std::string_view name) {
    Index event = chart.closest_event(name);
    while (event != 0 && chart.events[event].lanes.empty()) event = chart.events[event].prefix;
    return event != 0;
  }

  // Alone, an event that nothing takes may be for a hook. Beside a near miss, it is a slip.
  void warn_if_near(std::string_view name, std::string_view taker, const Names& awaited,
                    Place place) {
    if (const std::string hint = suggest(name, awaited); !hint.empty())
      findings_.warn(place, "misspelt-event",
                     join("no transition", taker, " takes '", name, "'", hint));
  }

  void check_taken(Index event, Place place) {
    const std::string& name = chart_.events[event].name;
    if (!takes(chart_, name)) warn_if_near(name, "", awaited_, place);
  }

  void check_reply(std::string_view name, Place place) {
    if (!takes(chart_, name))
      warn_if_near(name, " here, though the invoked chart sends it,", awaited_, place);
  }

  void check_received(const ChartData& child, std::string_view name, Place place) {
    if (takes(child, name)) return;
    Names awaited;
    for (const EventEntry& event : child.events)
      if (!event.lanes.empty() && chart_.event_names.find(event.name) == no_index)
        awaited.push_back(event.name);
    warn_if_near(name, " of the invoked chart", awaited, place);
  }

  const ChartData& chart_;
  const Kin& kin_;
  Findings& findings_;
  std::vector<bool> is_made_;               // by event: the chart or a child of it sends such a one
  std::vector<std::vector<Index>> takers_;  // by descriptor
  Names awaited_;                           // descriptors that are not known to be sent
  Names invoke_ids_;
  std::set<std::string_view> send_ids_;
  std::map<const ChartData*, Replies> replies_;
  std::size_t suggestions_ = 0;
};

}  // namespace

void lint_names(const ChartData& chart, const Kin& kin, Findings& findings) {
  NameLint(chart, kin, findings).run();
}

}  // namespace strata::detail::analysis::inline lint
