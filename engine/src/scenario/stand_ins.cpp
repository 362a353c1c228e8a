#include "scenario/stand_ins.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "chart/chart_data.hpp"
#include "strata/limits.hpp"

namespace strata::detail::inline scenario {
namespace {

std::optional<double> fixed_roll(const void* game) {
  const auto& results = static_cast<const StandIn*>(game)->results;
  const auto set = results.find(roll_name);
  return set == results.end() ? std::nullopt : std::optional(set->second.value().number());
}

Value result_of(const StandIn& game, const FunctionInfo& function) {
  const auto set = game.results.find(function.name);
  if (set != game.results.end() &&
      (function.result > Type::any || fits(set->second.value().type(), function.result)))
    return set->second.value();
  return function.result >= Type::any ? Value() : Value(function.result, 0.0);
}

// The fields as a JSON object, with any one value under "content".
Literal describe(const Request& request) {
  std::string members;
  const auto add = [&members](std::string_view name, Value value) {
    members += join(members.empty() ? "" : ",", to_json(name), ':', to_json(value));
  };
  for (const Field& field : request.fields) add(field.name, field.value);
  if (request.content.type() != Type::none && request.content != "")
    add("content", request.content);
  return Value(Type::json, '{' + members + '}');
}

// A guard may call the game in each of a long step's microsteps, and once is enough to know.
void remember(std::vector<Message>& list, Message message) {
  constexpr std::size_t recent = 16;
  const auto last = std::span(list).last(std::min(list.size(), recent));
  if (list.size() < limits::queued_events &&
      std::find(last.begin(), last.end(), message) == last.end())
    list.push_back(std::move(message));
}

void note_sent(Request request, Value destination, Reporter& reporter, Deeds& deeds) {
  std::vector<Field> fields(request.fields.begin(), request.fields.end());
  if (destination != "") fields.push_back({"game:to", destination});
  request.fields = Payload(fields);
  reporter.add_log(join("sent ", request.name), describe(request).value());
  if (request.content.type() != Type::none) fields.push_back({{}, request.content});
  remember(deeds.sent, Message(request.name, Payload(fields)));
}

}  // namespace

Bindings<StandIn> stand_ins_for(const Chart& chart, Reporter& reporter, Deeds& deeds) {
  Bindings<StandIn> bindings;
  const auto call = [&](StandIn& game, const FunctionInfo& function,
                        std::span<const Value> arguments) {
    std::vector<Field> fields;
    for (const Value argument : arguments) fields.push_back({{}, argument});
    remember(deeds.calls, Message(function.name, Payload(fields)));
    return result_of(game, function);
  };
  bindings.stand_in(call, [&](StandIn& /*game*/, const Request& element) {
    reporter.add_log(element.name, describe(element).value());
  });
  Access::set(bindings).fixed_roll = fixed_roll;
  bindings.router([&](StandIn& /*game*/, Handle to, const Message& message) {
    note_sent({.name = message.name(), .fields = Payload(message.fields())}, to, reporter, deeds);
  });

  // To any other chart, an unknown type is an error, as the standard says.
  const std::vector<Chart> family = chart.family();
  if (std::none_of(family.begin(), family.end(),
                   [](const Chart& one) { return data_of(one).declares_game; }))
    return bindings;
  const auto send = [&](StandIn& /*game*/, const Request& request) {
    note_sent(request, request.target, reporter, deeds);
  };
  const auto logged_as = [&](std::string_view verb) {
    return [&reporter, verb](StandIn& /*game*/, const Request& request) {
      reporter.add_log(join(verb, request.name.empty() ? request.id : request.name),
                       describe(request).value());
    };
  };
  bindings.send_type("", send).invoke_type("", logged_as("invoked "), logged_as("cancelled "),
                                           send);
  return bindings;
}

}  // namespace strata::detail::inline scenario
