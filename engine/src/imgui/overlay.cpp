#include "strata/imgui.hpp"

#include <imgui.h>

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

namespace strata::imgui {
namespace {

constexpr std::size_t transitions_kept = 6;
constexpr std::size_t timer_rows = 3;  // kept free, so that what is below does not jump about

void show_text(std::string_view text) {
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
}

/// "Windup" for "Slam/Windup", which the tree shows inside "Slam".
const char* own_name(const StateInfo& info) {
  return info.name.c_str() + (info.name.rfind('/') + 1);
}

/// A state's name, on a green plate while it is active.
void show_state(const View& machine, Index state) {
  const StateInfo& info = machine.chart().state_info(state);
  if (!machine.active_at(state)) return ImGui::TextDisabled("%s", own_name(info));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = ImGui::CalcTextSize(own_name(info));
  ImGui::GetWindowDrawList()->AddRectFilled(
      {corner.x - 3, corner.y - 1}, {corner.x + size.x + 3, corner.y + size.y + 1},
      info.is_leaf() ? IM_COL32(30, 150, 95, 255) : IM_COL32(30, 150, 95, 90), 3);
  show_text(own_name(info));
}

/// The leaves of one parent run on after its name, so that a whole chart fits on the screen.
void show_leaves(const View& machine, Index parent, float indent) {
  const Chart& chart = machine.chart();
  bool line_begun = parent != 0;
  for (Index child = parent + 1; child < chart.state_info(parent).end;
       child = chart.state_info(child).end) {
    const StateInfo& info = chart.state_info(child);
    if (!info.is_leaf()) continue;
    if (line_begun) {
      ImGui::SameLine();
      if (ImGui::CalcTextSize(own_name(info)).x > ImGui::GetContentRegionAvail().x) {
        ImGui::NewLine();
        ImGui::SetCursorPosX(indent);
      }
    }
    show_state(machine, child);
    line_begun = true;
  }
}

void show_tree(const View& machine) {
  const Chart& chart = machine.chart();
  const float margin = ImGui::GetCursorPosX();
  show_leaves(machine, 0, margin);
  std::vector<Index> open;  // the `end` of each ancestor
  for (Index state = 1; state < chart.state_count(); ++state) {
    const StateInfo& info = chart.state_info(state);
    if (info.is_leaf() || info.is_history()) continue;
    while (!open.empty() && open.back() <= state) open.pop_back();
    ImGui::SetCursorPosX(margin + static_cast<float>(open.size()) * ImGui::GetFontSize());
    open.push_back(info.end);
    show_state(machine, state);
    ImGui::SameLine(0, 3);
    ImGui::TextDisabled(info.kind == StateKind::parallel ? " ||" : ":");
    const float name_end = ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x;
    show_leaves(machine, state, name_end + ImGui::GetStyle().ItemSpacing.x);
  }
}

std::string route_of(const Chart& chart, Index transition) {
  const TransitionInfo& info = chart.transition_info(transition);
  std::string route = chart.state_info(info.source).name;
  if (!info.targets.empty()) route += " >";
  for (const Index target : info.targets) route += ' ' + chart.state_info(target).name;
  return route;
}

std::string label_of(const Chart& chart, const Timer& timer) {
  switch (timer.kind) {
    case TimerKind::after:
      return (chart.transition_info(timer.transition).repeats ? "every: " : "after: ") +
             route_of(chart, timer.transition);
    case TimerKind::cooldown:
      return "cooldown: " + route_of(chart, timer.transition);
    case TimerKind::send:
      return "send: " + timer.event;
    case TimerKind::buffer:
      return "buffered: " + timer.event;
  }
  return {};
}

void show_timers(const View& machine) {
  const std::vector<Timer> timers = machine.timers();
  const float height = ImGui::GetTextLineHeight();
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2());  // a bar is as tall as an empty row
  for (const Timer& timer : timers) {
    ImGui::ProgressBar(static_cast<float>(timer.fraction()), {4 * height, height}, "");
    ImGui::SameLine();
    ImGui::Text("%.2fs %s", timer.remaining.seconds(), label_of(machine.chart(), timer).c_str());
  }
  ImGui::PopStyleVar();
  for (std::size_t row = timers.size(); row < timer_rows; ++row) ImGui::NewLine();
}

void show_variables(const View& machine) {
  const Chart& chart = machine.chart();
  const int columns =
      static_cast<int>(ImGui::GetContentRegionAvail().x / ImGui::GetFontSize() / 12);
  if (!ImGui::BeginTable("variables", std::clamp(columns, 1, 4))) return;
  for (Index variable = 0; variable < chart.variable_count(); ++variable) {
    const std::string& name = chart.variable_info(variable).name;
    const Value value = machine.get(VariableId(variable, name));
    ImGui::TableNextColumn();
    ImGui::TextDisabled("%s", name.c_str());
    ImGui::SameLine();
    if (value.type() == Type::real) {
      ImGui::Text("%.5g", value.number());
    } else {
      show_text(to_string(value));
    }
  }
  ImGui::EndTable();
}

bool section(const char* title) {
  return ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
}

}  // namespace

void Overlay::show(const char* title, const View& machine) const {
  ImGui::SetNextWindowSize({27 * ImGui::GetFontSize(), 0}, ImGuiCond_FirstUseEver);
  if (ImGui::Begin(title)) show_contents(machine);
  ImGui::End();
}

void Overlay::show_contents(const View& machine) const {
  if (section("States")) show_tree(machine);
  if (section("Timers")) show_timers(machine);
  if (section("Transitions")) {
    for (const Taken& taken : recent_) {
      ImGui::Text("%6.2f %s", taken.time.seconds(), taken.route.c_str());
      ImGui::SameLine();
      ImGui::TextDisabled("%s", taken.cause.c_str());
    }
    for (std::size_t row = recent_.size(); row < transitions_kept; ++row) ImGui::NewLine();
  }
  if (machine.status() != MachineStatus::unstarted && section("Variables")) show_variables(machine);
}

void Overlay::on_select(const View& machine, const Event& event,
                        std::span<const Candidate> candidates) {
  for (const Candidate& candidate : candidates) {
    if (candidate.verdict != Verdict::taken) continue;
    const TransitionInfo& info = machine.chart().transition_info(candidate.transition);
    std::string cause = info.after.empty() ? info.cond : info.timing();
    if (event) cause = event.name();
    recent_.push_front({machine.time(), route_of(machine.chart(), candidate.transition), cause});
    if (recent_.size() > transitions_kept) recent_.pop_back();
  }
}

void Overlay::on_replace(const View& machine) {
  std::erase_if(recent_, [&](const Taken& taken) { return taken.time > machine.time(); });
}

}  // namespace strata::imgui
