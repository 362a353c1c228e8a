// strata-bench: times Strata against a hand-written switch and other libraries.
#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>
#include <map>

#include "report.hpp"

namespace bench {
namespace {

// A slow engine is repeated less often, so that the whole run stays short.
constexpr double ns_for_each_case = 2e9;

const std::map<std::string, std::uint64_t> reference_checksums{
    {"events-random", 0x0880d02967339ecd},
    {"events-periodic", 0x714290862695a8ef},
    {"crowd-100", 0xee602d02acafcb38},
    {"crowd-10000", 0x83255aa463452401},
    {"crowd-1000000", 0xc34f857f58f5fbdf}};

struct Options {
  std::string format = "text";
  std::vector<std::string> workloads;
  std::vector<std::string> engines;
  std::string plot;
  int repeats = 5;
};

Cases all_cases() {
  Cases cases;
  add_watchman(cases);
  add_fighter(cases);
  add_workers(cases);
  add_wolves(cases);
  add_switch(cases);
  add_strata(cases);
  add_features(cases);
  add_scale(cases);
  add_saving(cases);
#ifdef STRATA_BENCH_BOOST
  add_boost_msm(cases);
  add_boost_statechart(cases);
#endif
#ifdef STRATA_BENCH_QT
  add_qt_scxml(cases);
#endif
  return cases;
}

bool is_chosen(const std::string& name, const std::vector<std::string>& chosen) {
  return chosen.empty() ||
         std::any_of(chosen.begin(), chosen.end(), [&](const std::string& prefix) {
           return name == prefix || name.starts_with(prefix + '-');
         });
}

// The engines take turns, so that a ratio is from one moment. Each keeps its best run.
std::vector<Row> measure(const Cases& cases, int repeats, bool& agree) {
  std::vector<Row> rows;
  std::vector<double> spent(cases.size());
  for (int round = 0; round < repeats; ++round) {
    for (std::size_t at = 0; at < cases.size(); ++at) {
      if (spent[at] > ns_for_each_case) continue;
      Result result;
      spent[at] += time_ns([&] { result = cases[at].run(); });
      if (round == 0) rows.push_back({cases[at].workload, cases[at].engine, result});
      const auto reference = reference_checksums.find(cases[at].workload);
      agree &= result.checksum ==
               (reference == reference_checksums.end() ? rows[0].best.checksum : reference->second);
      Result& best = rows[at].best;
      result.worst_ns = best.worst_ns = std::min(best.worst_ns, result.worst_ns);
      if (result.ns < best.ns) best = result;
    }
  }
  for (Row& row : rows) row.ratio = row.best.ns / rows[0].best.ns;
  return rows;
}

int run(const Options& options) {
  Cases waiting = all_cases();
  std::erase_if(waiting, [&](const Case& one) {
    return !is_chosen(one.workload, options.workloads) || !is_chosen(one.engine, options.engines);
  });
  if (waiting.empty()) {
    std::cerr << "strata-bench: no workload and engine have those names\n";
    return 2;
  }
  std::vector<Row> rows;
  int status = 0;
  while (!waiting.empty()) {
    const std::string workload = waiting.front().workload;
    const auto others = std::stable_partition(
        waiting.begin(), waiting.end(), [&](const Case& one) { return one.workload == workload; });
    bool agree = true;
    for (const Row& row : measure(Cases(waiting.begin(), others), options.repeats, agree))
      (options.format == "json" ? print_json : print_text)(std::cout, rows.emplace_back(row));
    waiting.erase(waiting.begin(), others);
    if (agree) continue;
    std::cerr << "strata-bench: a checksum of " << workload << " is wrong\n";
    status = 1;
  }
  if (options.plot.empty()) return status;
  std::ofstream file(options.plot);
  print_plot(file, rows);
  if (file.flush()) return status;
  std::cerr << "strata-bench: cannot write " << options.plot << '\n';
  return 2;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  bench::Options options;
  CLI::App app("Times Strata against a hand-written switch and other libraries.", "strata-bench");
  app.add_option("workloads", options.workloads,
                 "Only these, such as crowd-10000, or crowd for all sizes");
  app.add_option("--engine", options.engines, "Only these engines, such as strata,switch")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--format", options.format, "text, or one JSON object a line")
      ->check(CLI::IsMember({"text", "json"}));
  app.add_option("--repeats", options.repeats, "The most runs to take the best of")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--plot", options.plot, "Write a bar chart to this SVG file");
  try {
    app.parse(argc, argv);
    return bench::run(options);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << "strata-bench: " << error.what() << '\n';
    return 1;
  }
}
