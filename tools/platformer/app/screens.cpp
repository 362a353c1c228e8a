// Everything that is written over the world.
#include <array>
#include <cfloat>
#include <string>
#include <string_view>

#include "app/art.hpp"

namespace platformer {
namespace {

constexpr float legend_height = 46;

struct Page {
  const Fonts& fonts;
  Vec size;
  Canvas canvas;  // in the window's own pixels

  float wrap() const { return size.x - 60; }
  static Vec measure(ImFont* font, const std::string& text, float wrap = 0) {
    const ImVec2 extent = font->CalcTextSizeA(font->FontSize, FLT_MAX, wrap, text.c_str());
    return {extent.x, extent.y};
  }
  void write(ImFont* font, Vec corner, const std::string& text, Colour colour,
             float wrap = 0) const {
    canvas.list->AddText(font, font->FontSize, {corner.x, corner.y}, colour, text.c_str(), nullptr,
                         wrap);
  }
  /// Centred text on a plate.
  void caption(ImFont* font, float top, const std::string& text, Colour colour,
               Colour plate) const {
    const Vec extent = measure(font, text, wrap());
    const Vec corner{(size.x - extent.x) / 2, top};
    canvas.box(Box{-14, -8, extent.x + 14, extent.y + 8}.moved(corner), plate, 8);
    write(font, corner, text, colour, wrap());
  }
  void banner(const std::string& title, std::uint32_t colour, const std::string& detail,
              const std::string& prompt) const {
    canvas.box(canvas.visible(), rgb(ink::night, 0.55F));
    caption(fonts.large, size.y * 0.24F, title, rgb(colour), 0);
    caption(fonts.medium, size.y * 0.24F + 100, detail, rgb(ink::cream), 0);
    caption(fonts.medium, size.y * 0.24F + 170, prompt, rgb(ink::night), rgb(colour));
  }
};

void draw_bar(const Page& page, Vec corner, const std::string& name, double full, Colour colour) {
  page.write(page.fonts.small, corner, name, rgb(ink::cream));
  page.canvas.box(Box{44, 3, 144, 11}.moved(corner), rgb(ink::night, 0.8F), 4);
  page.canvas.box(Box{44, 3, 44 + 100 * static_cast<float>(full), 11}.moved(corner), colour, 4);
}

void draw_status(const Page& page, const Game& game) {
  constexpr int most_hearts = 10;
  const int hearts = std::clamp(game.world.player.hp, 3, most_hearts);
  for (int heart = 0; heart < hearts; ++heart)
    page.canvas.heart({32 + static_cast<float>(heart) * 32, 30}, 12,
                      rgb(heart < game.world.player.hp ? ink::red : 0x4a4668));
  const float after_hearts = 44 + static_cast<float>(hearts) * 32;
  page.canvas.coin({after_hearts, 30}, 16);
  page.write(page.fonts.medium, {after_hearts + 16, 17}, std::to_string(game.world.coins),
             rgb(ink::gold));

  const strata::View player = game.player_view();
  draw_bar(page, {20, 52}, "dash", 1 - cooldown_of(player, "Dash"), rgb(ink::ice));
  if (is_in(player, "PowerUp"))
    draw_bar(page, {20, 68}, "star", player.timer("PowerUp").fraction(), rgb(ink::gold));
}

void draw_foe(const Page& page, const Game& game, std::size_t index) {
  const Boss& boss = game.world.bosses[index];
  const strata::View chart = game.boss_view(index);
  const Box bar{page.size.x * 0.35F, 40, page.size.x * 0.85F, 54};
  const auto along = [&](float share) { return bar.left + (bar.right - bar.left) * share; };
  page.write(page.fonts.small, {bar.left, 22}, "THE WARDEN   Strike when its shell lifts.",
             rgb(ink::cream));
  page.canvas.box({bar.left - 2, bar.top - 2, bar.right + 2, bar.bottom + 2}, rgb(ink::night), 4);
  const float health = within(static_cast<float>(boss.hp) / static_cast<float>(boss.max_hp), 0, 1);
  page.canvas.box({bar.left, bar.top, along(health), bar.bottom}, rgb(temper_of(chart)), 3);
  for (const float share : {1.0F / 3, 2.0F / 3})
    page.canvas.box({along(share) - 1, bar.top, along(share) + 1, bar.bottom}, rgb(ink::night));
}

void draw_legend(const Page& page) {
  struct Entry {
    const char* action;
    const char* key;
    const char* pad;
  };
  static constexpr std::array<Entry, 11> entries{{{"move", "Arrows", "Stick"},
                                                  {"jump", "Space", "A"},
                                                  {"sprint", "Shift", "RT"},
                                                  {"crouch", "Down", "Down"},
                                                  {"attack", "X", "X"},
                                                  {"dash", "C", "B"},
                                                  {"rewind", "R", "LB"},
                                                  {"pause", "Esc", "Start"},
                                                  {"save", "F5", ""},
                                                  {"load", "F9", ""},
                                                  {"charts", "Tab", "Y"}}};
  const float top = page.size.y - legend_height;
  ImFont* const font = page.fonts.small;
  page.canvas.box({0, top, page.canvas.visible().right, page.size.y}, rgb(ink::night, 0.9F));
  page.write(font, {14, top + 7}, "keys", rgb(0x8a86a8));
  page.write(font, {14, top + 26}, "pad", rgb(0x8a86a8));
  float x = 58;
  for (const Entry& entry : entries) {
    const float width =
        std::max(Page::measure(font, entry.key).x, Page::measure(font, entry.pad).x);
    page.write(font, {x, top + 7}, entry.key, rgb(ink::gold));
    page.write(font, {x, top + 26}, entry.pad, rgb(ink::ice));
    page.write(font, {x + width + 6, top + 16}, entry.action, rgb(ink::cream));
    x += width + Page::measure(font, entry.action).x + 21;
  }
}

void draw_hint(const Page& page, const Game& game) {
  for (const Sign& sign : game.level.signs) {
    if (sign.text.empty() || length(sign.position - game.world.player.position) > 110) continue;
    return page.caption(page.fonts.medium, 110, sign.text, rgb(ink::cream), rgb(ink::night, 0.8F));
  }
}

void draw_flow(const Page& page, const Game& game) {
  const strata::View flow = game.flow_view();
  if (is_in(flow, "Title"))
    return page.banner("STRATA", ink::mint, "Every move is a state in a chart.", "Enter to play");
  if (is_in(flow, "Paused"))
    return page.banner("PAUSED", ink::ice, "Backspace starts again.", "Esc to resume");
  if (is_in(flow, "GameOver"))
    return page.banner("GAME OVER", ink::red, "Hold R to take it back.",
                       "Enter to retry from the flag");
  if (is_in(flow, "Victory")) {
    const auto& tiles = game.level.grid.tiles;
    const auto coins = std::count(tiles.begin(), tiles.end(), static_cast<char>(Tile::coin));
    return page.banner("YOU MADE IT", ink::gold,
                       std::to_string(game.world.coins) + " of " + std::to_string(coins) +
                           " coins in " + std::to_string(game.world.ticks / ticks_per_second) +
                           " s",
                       "Enter to play again");
  }
  if (is_in(flow, "Ready"))
    return page.caption(page.fonts.large, page.size.y * 0.24F, "READY", rgb(ink::cream), 0);
  draw_hint(page, game);
}

}  // namespace

void draw_screens(const Session& session, const Fonts& fonts, float width) {
  const Page page{fonts, {width, ImGui::GetIO().DisplaySize.y}};
  if (session.rewinding()) {
    page.canvas.box(page.canvas.visible(), rgb(ink::ice, 0.12F));
    page.caption(fonts.medium, 110, "<< Rewind", rgb(ink::night), rgb(ink::ice));
  } else {
    draw_flow(page, session.game);
  }
  draw_status(page, session.game);
  if (const auto boss = session.game.foe()) draw_foe(page, session.game, *boss);
  draw_legend(page);
  if (session.swarm)
    page.caption(fonts.small, page.size.y - legend_height - 26, session.swarm->timing(),
                 rgb(ink::mint), rgb(ink::night, 0.9F));
  const Notices& notices = session.notices;
  if (notices.ticks_left > 0) {
    const float height = Page::measure(fonts.small, notices.latest, page.wrap()).y;
    page.caption(fonts.small, page.size.y - legend_height - 50 - height, notices.latest,
                 rgb(ink::cream), rgb(ink::night, 0.9F));
  }
  if (!notices.chart_errors.empty())
    page.caption(fonts.small, 180, notices.chart_errors, rgb(0xffffff), rgb(0x8c1f35, 0.95F));
}

}  // namespace platformer
