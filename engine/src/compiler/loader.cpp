#include "compiler/loader.hpp"

#include <array>

#include "base/assert.hpp"
#include "chart/derive.hpp"
#include "chart/walk.hpp"
#include "compiler/expr/parser.hpp"
#include "compiler/expr/typing.hpp"
#include "compiler/input/disk.hpp"
#include "compiler/input/encoding.hpp"
#include "compiler/passes/actions.hpp"
#include "compiler/passes/attributes.hpp"
#include "compiler/passes/declarations.hpp"
#include "compiler/passes/guards.hpp"
#include "compiler/passes/messages.hpp"
#include "compiler/passes/modifiers.hpp"
#include "compiler/passes/states.hpp"
#include "compiler/passes/transitions.hpp"
#include "compiler/passes/variables.hpp"
#include "compiler/xml/grammar.hpp"
#include "compiler/xml/reader.hpp"

namespace strata {
namespace detail::inline compiler {
namespace {

Result<Chart> load_asset(const std::shared_ptr<const LoadOptions>& options,
                         std::string_view reference, const Asset& asset) {
  if (asset.error.empty()) return Loader(options).load(asset.name, asset.bytes);
  return std::vector<Diagnostic>{{.file = std::string(reference),
                                  .code = "unreadable-file",
                                  .message = join("cannot read the file: ", asset.error)}};
}

// The charts own this function, so it must not own them.
ChildLoader child_loader(std::shared_ptr<const LoadOptions> options, std::string from) {
  return [options = std::move(options), from = std::move(from)](std::string_view reference,
                                                                std::string_view text) {
    if (!reference.empty())
      return load_asset(options, reference, resolve(options->resolver, reference, from));
    // The text is UTF-8 by now, whatever it declares.
    const std::string_view mark = text.starts_with(utf8_mark) ? "" : utf8_mark;
    return Loader(options).load(from + " (content)", join(mark, text));
  };
}

DataModel read_data_model(Word name, LoadReport& report) {
  constexpr std::array<std::string_view, 3> names{"game", "null", "ecmascript"};
  if (name.text.empty()) return DataModel::game;
  for (std::size_t index = 0; index < names.size(); ++index)
    if (name.text == names[index]) return static_cast<DataModel>(index);
  const bool means_ecmascript = name.text == "javascript" || name.text == "js";
  report.warning(
      name.place, "unsupported-datamodel",
      join("the data model ", quote(name.text),
           name.text == "xpath" ? " is out of scope" : " is not supported",
           ", so expressions go unchecked and the chart cannot run",
           means_ecmascript ? "; did you mean 'ecmascript'?" : report.suggest(name.text, names)));
  return DataModel::unsupported;
}

void read_header(const Element& root, std::string_view usual_model, ChartData& chart,
                 LoadReport& report) {
  chart.name = root.word("name").text;
  chart.place = root.place;
  Word model = root.word("datamodel");
  if (model.text.empty()) model.text = usual_model;
  chart.model_name = model.text;
  chart.usual_model = usual_model;
  chart.model = read_data_model(model, report);
  const Word version = root.word("version");
  if (version.text != "1.0")
    report.warning(version.place, "bad-version",
                   join(version.text.empty() ? "<scxml> has no version"
                                             : join("there is no SCXML ", quote(version.text)),
                        "; write version=\"1.0\""));
}

// JavaScript that is read as `game` fails in many ways, and none of them is the cause.
void explain_missing_model(std::size_t first, LoadReport& report) {
  const auto is_foreign = [](std::string_view code, std::string_view message) {
    return code == "needs-ecmascript" || code == "untyped-variable" ||
           ((code == "unknown-function" || code == "unknown-variable") && !message.ends_with('?'));
  };
  report.sum_up(first, is_foreign, "missing-datamodel",
                "the chart names no datamodel, and is not written in 'game', which is the default; "
                "if it is JavaScript, put datamodel=\"ecmascript\" on <scxml>, or pass --datamodel "
                "ecmascript (LoadOptions::datamodel). As 'game', it first fails here: ");
}

}  // namespace

Loader::Loader(std::shared_ptr<const LoadOptions> options)
    : options_(std::move(options)), files_(family_->sources, options_->resolver, report_) {}

Result<Chart> Loader::load(std::string_view name, std::string_view bytes) {
  STRATA_ASSERT(family_->charts.empty());
  if (const std::optional<Index> root = files_.add_root(name, bytes)) chart_in(*root);
  for (; !waiting_.empty(); waiting_.pop_front()) {
    Arena arena;
    if (const std::optional<Element> root = read_document(waiting_.front(), files_, report_, arena))
      compile(*root, *by_source_[waiting_.front()]);
  }

  if (!report_.failed())
    for (const ChartData& chart : family_->charts) check_invocations(chart, report_);
  std::vector<Silence> silences;
  for (ChartData& chart : family_->charts) {
    silences.insert(silences.end(), chart.silences.begin(), chart.silences.end());
    if (report_.failed()) continue;
    derive_tables(chart);
    if (chart.configuration_size > limits::configuration_entries)
      report_.exceeded(chart.place, limits::configuration_entries,
                       "entries for regions and for what histories remember");
  }
  std::vector<Diagnostic> diagnostics = report_.diagnostics(family_->sources, silences);
  if (report_.failed() && !make_outline()) return diagnostics;
  return {Chart({family_, &family_->charts.front()}), std::move(diagnostics)};
}

bool Loader::make_outline() {
  if (!options_->keep_outline || !has_sound_outline_ || report_.halted()) return false;
  ChartData& chart = family_->charts.front();
  chart.is_outline = true;
  for (Invoke& invoke : chart.invokes) invoke.chart = nullptr;
  return true;
}

const ChartData* Loader::chart_in(Index source) {
  ChartData*& chart = by_source_[source];
  if (chart == nullptr) {
    chart = &family_->charts.emplace_back();
    waiting_.push_back(source);
  }
  return chart;
}

const ChartData* Loader::chart_in_file(Word reference) {
  const std::optional<Index> source = files_.fetch_original(reference);
  return source ? chart_in(*source) : nullptr;
}

const ChartData* Loader::inline_chart(const Element& root) {
  if (!report_.spend(root.place, parts_of_a_chart)) return nullptr;
  ChartData& chart = family_->charts.emplace_back();
  chart.is_inline = true;
  compile(root, chart);
  return &chart;
}

void Loader::compile(const Element& root, ChartData& chart) {
  STRATA_ASSERT(chart.states.empty());
  if (root.tag != Tag::scxml)
    return report_.error(
        root.place, "not-scxml",
        join("a chart starts with <scxml xmlns=\"", scxml_namespace, "\">, not ", root.label(),
             root.tag == Tag::foreign ? join(" of ", quote(root.name.xml_namespace)) : ""));
  chart.sources = &family_->sources;
  chart.declares_game = root.game_is_declared;
  chart.load_child = child_loader(options_, std::string(files_.name(root.place.source)));
  check_grammar(root, report_, chart.silences);
  read_header(root, options_->datamodel, chart, report_);

  // The first passes lay out the structure, and compile no expression.
  UseReader uses(files_, chart, report_);
  ChartElements elements = add_states(root, uses, chart, report_);
  if (report_.halted()) return;
  declare_names(elements, chart, report_);
  add_transitions(elements, chart, report_);
  if (report_.halted()) return;

  if (&chart == &family_->charts.front()) has_sound_outline_ = !report_.has_broken_structure();
  const std::size_t problems_so_far = report_.count();

  // Each of these adds to `State::on_entry`, whose lists run in this order.
  Vocabulary vocabulary(chart);
  Unit unit{*this,
            files_,
            report_,
            chart,
            elements,
            vocabulary,
            ExprCompiler(chart, vocabulary, report_)};
  const ChartData* const outer = report_.describe(&chart);
  add_variables(unit, read_choice(root, "binding", {"early", "late"}, report_) == 1);
  add_modifiers(unit);
  compile_transitions(unit);
  compile_states(unit);
  report_.describe(outer);
  if (chart.model_name.empty() && !chart.declares_game)
    explain_missing_model(problems_so_far, report_);
  for_each_expr(chart, lower_type);
}

}  // namespace detail::inline compiler

Result<Chart> load_file(std::string_view path, const LoadOptions& options) {
  const auto own = std::make_shared<LoadOptions>(options);
  if (!own->resolver) own->resolver = folder_resolver(detail::folder_of(path));
  return detail::load_asset(own, path, detail::read_file(path));
}

Result<Chart> load_text(std::string_view text, std::string_view name, const LoadOptions& options) {
  return detail::Loader(std::make_shared<const LoadOptions>(options)).load(name, text);
}

Result<Expression> compile_expression(const Chart& chart, std::string_view text) {
  using namespace detail;
  LoadReport report;
  auto code = std::make_shared<Expr>(leaf(Op::script_value, Type::any, {}));
  if (chart.data_model() >= DataModel::ecmascript) {
    code->text = text;
  } else {
    Vocabulary vocabulary(detail::data_of(chart));
    vocabulary.data_ids = vocabulary.chart().variable_names;
    report.describe(&vocabulary.chart());
    *code = presented(parse_expression(Text(text, {}), vocabulary, {}, report));
    if (code->type != Type::none) require(*code, Type::any, "the expression", report);
    for_each_expr(*code, lower_type);
  }
  if (!report.failed()) return Expression(detail::shared_data_of(chart), std::move(code));
  SourceSet sources;
  sources.add({"", std::string(text)});
  return report.diagnostics(sources, {});
}

}  // namespace strata
