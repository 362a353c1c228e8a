#include <gmock/gmock.h>

#include <cmath>

#include "draw/picture.hpp"
#include "support/files.hpp"
#include "support/random_chart.hpp"

namespace strata::test {
namespace {

using draw::Point;
using draw::Rect;

/// How far outside the rectangle a point is; negative inside it.
double beyond(const Rect& rect, Point point) {
  return std::max({rect.corner.x - point.x, point.x - rect.right(), rect.corner.y - point.y,
                   point.y - rect.bottom()});
}

bool overlap(const Rect& a, const Rect& b) {
  return beyond({a.corner - b.size, a.size + b.size}, b.corner) < 0;
}

void expect_nested_boxes(const Picture& picture) {
  const Chart& chart = picture.chart();
  for (Index state = 1; state < chart.state_count(); ++state) {
    const StateInfo& info = chart.state_info(state);
    const Rect box = bounds_of(picture.state(state));
    for (Index later = info.end; later < chart.state_count(); ++later)
      EXPECT_FALSE(overlap(box, bounds_of(picture.state(later)))) << info.name;
    if (info.parent == 0) continue;
    const Rect parent = bounds_of(picture.state(info.parent));
    EXPECT_LT(std::max(beyond(parent, box.corner), beyond(parent, box.corner + box.size)), 0.2)
        << info.name;
  }
}

void expect_arrows_on_borders(const Picture& picture) {
  const Chart& chart = picture.chart();
  const auto touches = [&](Index state, Point point) {
    return std::abs(beyond(bounds_of(picture.state(state)), point)) < 6;  // H is round
  };
  for (Index index = 0; index < chart.transition_count(); ++index) {
    const TransitionInfo& info = chart.transition_info(index);
    const pugi::xml_node group = picture.transition(index);
    ASSERT_TRUE(group) << index;
    const std::vector<draw::Curve> heads = curves_of(group, "head");
    for (const Index target : info.targets)
      EXPECT_TRUE(std::any_of(heads.begin(), heads.end(), [&](const draw::Curve& head) {
        return touches(target, head.front());
      })) << index;
    if (info.is_default || info.targets.empty()) continue;
    EXPECT_TRUE(touches(info.source, curves_of(group, "line").at(0).front())) << index;
  }
}

Chart player() { return value_of(load_file(STRATA_SOURCE_DIR "/charts/platformer/player.scxml")); }

TEST(Layout, BoxesNestAndArrowsJoinTheRightOnes) {
  std::vector<Chart> charts{player()};
  for (std::uint64_t seed = 1; seed <= 8; ++seed)
    charts.push_back(value_of(load_text(random_chart(seed).xml)));
  for (const Chart& chart : charts) {
    SCOPED_TRACE(&chart - charts.data());
    const Picture picture(chart);
    expect_nested_boxes(picture);
    expect_arrows_on_borders(picture);
  }
}

// Positions differ between versions of Graphviz, so only the names are compared.
TEST(Layout, ThePictureInTheDocsShowsThePlayersStates) {
  const std::string svg = file_contents(STRATA_SOURCE_DIR "/docs/images/player.svg");
  const Chart chart = player();
  for (Index state = 1; state < chart.state_count(); ++state)
    EXPECT_TRUE(svg.find("<title>" + chart.state_info(state).name) != std::string::npos)
        << "run `strata draw charts/platformer/player.scxml -o docs/images/player.svg`";
}

TEST(Layout, RefusesArrowsThatWouldTakeMinutesToRoute) {
  std::string body;
  for (int link = 0; link < 400; ++link)
    body += "<state id='s" + std::to_string(link) +
            "'><transition event='back' target='s0'/><transition event='on' target='s" +
            std::to_string(link + 1) + "'/></state>";
  EXPECT_THAT(render(chart_of(body + "<state id='s400'/>"), draw::Format::svg).report(),
              testing::HasSubstr("too long"));
}

TEST(Layout, RefusesTooManyPartsUnlessTheyAreFolded) {
  std::string body = "<state id='All'>";
  for (std::size_t count = 0; count < draw::max_parts; ++count) body += "<state/>";
  const Chart chart = chart_of(body + "</state>");
  EXPECT_THAT(render(chart, draw::Format::svg).report(), testing::HasSubstr("too-large"));
  EXPECT_TRUE(render(chart, draw::Format::svg, {.depth = 1}));
}

}  // namespace
}  // namespace strata::test
