#include "chart/types.hpp"

#include <algorithm>

#include "base/integers.hpp"
#include "base/text.hpp"

namespace strata::detail::inline chart {

std::optional<Parameter> vector_at(std::span<const Parameter> parameters, std::size_t first) {
  const std::string& x = parameters[first].name;
  if (!x.ends_with(".x")) return std::nullopt;
  std::string name = x.substr(0, x.size() - 2);
  std::size_t size = 0;
  for (const Parameter& part : parameters.subspan(first)) {
    if (size == 3 || part.type != Type::real || part.name != part_name(name, size)) break;
    ++size;
  }
  if (size < 2) return std::nullopt;
  return Parameter{std::move(name), vector_type(size)};
}

Index find_value(const EnumInfo& of, std::string_view name) {
  if (name.starts_with(of.name) && name.substr(of.name.size()).starts_with('.'))
    name.remove_prefix(of.name.size() + 1);
  const auto found = std::find(of.values.begin(), of.values.end(), name);
  return found == of.values.end() ? no_index : static_cast<Index>(found - of.values.begin());
}

bool are_alike(const EnumInfo& a, const EnumInfo& b) {
  return a.name == b.name &&
         std::is_permutation(a.values.begin(), a.values.end(), b.values.begin(), b.values.end());
}

std::optional<Value> Conversion::to_int(Value given) const {
  if (type == Type::handle) {
    const bool is_null = given.type() == Type::json && given.text() == "null";
    if (given.type() != Type::handle && !is_exact_integer(given) && !is_null) return std::nullopt;
    return given.handle().as<std::int64_t>();
  }
  const std::vector<std::int32_t>& numbers = numbered->numbers;
  if (given.type() == Type::enumeration || given.type() == Type::string) {
    const Index position = find_value(*numbered->info, given.name());
    if (position != no_index) return numbers[position];
  } else if (numbered->is_bound && given.is<std::int32_t>() &&
             std::find(numbers.begin(), numbers.end(), given.integer()) != numbers.end()) {
    return given;
  }
  return std::nullopt;
}

// C++ may have values that the chart lacks, which stay numbers.
Value Conversion::from_int(Value held) const {
  if (held.type() != Type::integer) return held;
  if (type == Type::handle) return held.handle();
  const std::vector<std::int32_t>& numbers = numbered->numbers;
  const auto found = std::find(numbers.begin(), numbers.end(), held.integer());
  if (found == numbers.end()) return held;
  return Value::named(numbered->info->values[static_cast<std::size_t>(found - numbers.begin())],
                      *found);
}

std::string Conversion::why_refused(Value given) const {
  if (type == Type::handle) return join("is a handle and cannot hold ", a_type(given.type()));
  const EnumInfo& info = *numbered->info;
  if (given.type() == Type::integer && !numbered->is_bound)
    return join("is of the enum '", info.name,
                "', which takes a number only once it is bound with ",
                "Bindings::enumeration; give the name of a value");
  const std::vector<std::string_view> names(info.values.begin(), info.values.end());
  return join("is of the enum '", info.name, "', which has no value '", to_string(given), "'",
              did_you_mean(given.name(), names));
}

std::int64_t Conversion::blank() const {
  if (numbered != nullptr) return numbered->numbers.front();
  return type == Type::handle ? null_handle : 0;
}

}  // namespace strata::detail::inline chart
