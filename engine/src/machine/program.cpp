#include "strata/program.hpp"

#include "plan/plan_cache.hpp"
#include "run/logging.hpp"

namespace strata {
namespace {

template <class IdType>
IdType resolve(const detail::ProgramData& program, const detail::NameTable& names,
               std::string_view kind, std::string_view name) {
  const Index index = find_name(program, names, kind, Ref<IdType>(name));
  return index == no_index ? IdType() : IdType(index, name);
}

}  // namespace

const Chart& AnyProgram::chart() const { return data_->handle; }
std::size_t AnyProgram::cache_bytes() const { return data_->cache->bytes(); }

StateId AnyProgram::state(std::string_view name) const {
  return resolve<StateId>(*data_, data_->chart->state_names, "state", name);
}
EventId AnyProgram::event(std::string_view name) const {
  return resolve<EventId>(*data_, data_->chart->event_names, "event", name);
}
VariableId AnyProgram::variable(std::string_view name) const {
  return resolve<VariableId>(*data_, data_->chart->variable_names, "variable", name);
}

}  // namespace strata
