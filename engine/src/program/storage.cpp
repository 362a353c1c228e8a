#include "program/storage.hpp"

#include <type_traits>

#include "base/integers.hpp"
#include "base/text.hpp"

namespace strata::detail::inline program {

bool is_storable(Value value, Type type, Storage storage) {
  if (!fits(value.type(), type)) return false;
  if (type != Type::integer) return true;
  return with_type(storage, [&]<class M>(M /*zero*/) {
    if constexpr (std::is_integral_v<M> && !std::is_same_v<M, bool>)
      return value.is<M>();
    else
      return is_exact_integer(value);
  });
}

std::string why_unstorable(Value value, Type type) {
  if (fits(value.type(), type))
    return join("cannot hold ", to_string(value), ", which is out of its range");
  return join("is ", a_type(type), " and cannot hold ", a_type(value.type()));
}

}  // namespace strata::detail::inline program
