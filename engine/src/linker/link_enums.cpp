#include "linker/link_enums.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "program/storage.hpp"

namespace strata::detail::inline linker {
namespace {

std::vector<std::int32_t> alphabetical(const EnumInfo& info) {
  std::vector<std::string_view> sorted(info.values.begin(), info.values.end());
  std::sort(sorted.begin(), sorted.end());
  std::vector<std::int32_t> numbers;
  numbers.reserve(sorted.size());
  for (const std::string& value : info.values)
    numbers.push_back(static_cast<std::int32_t>(
        std::lower_bound(sorted.begin(), sorted.end(), value) - sorted.begin()));
  return numbers;
}

std::vector<std::int32_t> as_bound(const ProgramData& program, const EnumInfo& info,
                                   const EnumBinding& binding, LinkReport& report) {
  std::vector<std::int32_t> numbers;
  for (const std::string& value : info.values) {
    const auto refuse = [&](std::string_view why) {
      report.error(program, info.place, "binding-type",
                   join("'", info.name, ".", value, "' ", why));
    };
    const auto found = std::find_if(binding.values.begin(), binding.values.end(),
                                    [&](const auto& bound) { return bound.first == value; });
    const std::int64_t number = found == binding.values.end() ? 0 : found->second;
    if (found == binding.values.end())
      refuse("has no value in C++; add it to Bindings::enumeration, or regenerate the header");
    else if (!std::in_range<std::int32_t>(number))
      refuse("is bound to a number that takes more than 31 bits");
    else if (std::find(numbers.begin(), numbers.end(), number) != numbers.end())
      refuse("is bound to the same number as another value");
    numbers.push_back(static_cast<std::int32_t>(number));
  }
  return numbers;
}

}  // namespace

void link_enums(ProgramData& program, LinkReport& report) {
  const BindingIndex bindings(program.linkage->bindings.enums);
  for (const EnumInfo& info : program.chart->enums) {
    const EnumBinding* const binding = bindings.last(info.name);
    program.enums.push_back(
        {&info, binding != nullptr ? as_bound(program, info, *binding, report) : alphabetical(info),
         binding != nullptr});
  }
}

void check_enum_use(const ProgramData& program, Type type, Storage storage, Place place,
                    LinkReport& report) {
  if (!is_enum(type)) return;
  const NumberedEnum& numbered = *program.conversion(type).numbered;
  const std::string& name = numbered.info->name;
  const auto suits = [&](std::int32_t number) {
    return is_storable(number, Type::integer, storage);
  };
  if (!numbered.is_bound)
    report.error(program, place, "unbound-enum",
                 join("C++ gets values of '", name, "' here, so say which is which with ",
                      "Bindings::enumeration, or link with the manifest of a generated header",
                      BindingIndex(program.linkage->bindings.enums).suggest(name)));
  else if (!std::all_of(numbered.numbers.begin(), numbered.numbers.end(), suits))
    report.error(program, place, "binding-type",
                 join("the C++ type here is too small for the values of '", name, "'"));
}

}  // namespace strata::detail::inline linker
