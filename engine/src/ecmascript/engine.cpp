#include "strata/ecmascript.hpp"

#include <utility>

#include "ecmascript/session.hpp"

namespace strata {
namespace {

class QuickJsProgram final : public detail::ScriptProgram {
 public:
  explicit QuickJsProgram(detail::ecmascript::CompiledChart chart)
      : chart_(std::make_shared<detail::ecmascript::CompiledChart>(std::move(chart))) {}

  std::unique_ptr<detail::ScriptSession> open() const override {
    return detail::ecmascript::open_session(chart_);
  }

 private:
  std::shared_ptr<const detail::ecmascript::CompiledChart> chart_;
};

class QuickJsEngine final : public ScriptEngine {
 public:
  explicit QuickJsEngine(const ScriptLimits& limits) : limits_(limits) {}

  std::unique_ptr<detail::ScriptProgram> compile(const detail::ChartData& chart,
                                                 const detail::ScriptNames& names,
                                                 std::vector<Diagnostic>& warnings) const override {
    return std::make_unique<QuickJsProgram>(
        detail::ecmascript::compile_chart(chart, names, limits_, warnings));
  }

 private:
  ScriptLimits limits_;
};

}  // namespace

std::shared_ptr<const ScriptEngine> ecmascript(ScriptLimits limits) {
  return std::make_shared<QuickJsEngine>(limits);
}

}  // namespace strata
