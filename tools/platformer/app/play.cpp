// The loop: fixed ticks for the simulation, then one drawing of whatever time is left over.
#include <optional>
#include <utility>

#include "app/controls.hpp"
#include "app/window.hpp"
#include "strata/imgui.hpp"

namespace platformer {
namespace {

constexpr float tick_seconds = 1.0F / ticks_per_second;
constexpr float longest_frame = 0.1F;  // past this, the game slows down instead of skipping
constexpr float view_height = 15 * tile_size;
constexpr float overlay_width = 350;

/// Shows the chart of the player, of the boss in a fight or else the nearest enemy, of the game's
/// flow, or none.
class Overlays {
 public:
  explicit Overlays(Game& game) : game_(game) {}
  Overlays(const Overlays&) = delete;
  Overlays& operator=(const Overlays&) = delete;
  ~Overlays() { detach(); }

  float width() const { return subject_ == Subject::none ? 0 : overlay_width + 10; }

  void next() {
    detach();
    subject_ = static_cast<Subject>((static_cast<int>(subject_) + 1) % 4);
  }

  void show() {
    if (subject_ == Subject::none) return;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x - width(), 10});
    ImGui::SetNextWindowSizeConstraints({overlay_width, 0}, {overlay_width, screen.y - 66});
    if (subject_ == Subject::player)
      return overlay_.show("player.scxml", game_.player_machine, game_.world.player);
    if (subject_ == Subject::flow) return overlay_.show("flow.scxml", game_.flow_machine, game_);
    if (const auto boss = game_.foe()) {
      show_foe("boss.scxml", game_.boss_machines[*boss], game_.world.bosses[*boss]);
    } else if (!game_.world.enemies.empty()) {
      const std::size_t nearest = nearest_enemy();
      show_foe("enemy.scxml", game_.enemy_machines[nearest], game_.world.enemies[nearest]);
    }
  }

 private:
  enum class Subject { player, foe, flow, none };

  template <class T>
  void show_foe(const char* title, strata::Machine<T>& machine, T& object) {
    if (std::exchange(foe_, &machine) != &machine) detach();
    overlay_.show(title, machine, object);
  }

  std::size_t nearest_enemy() const {
    const auto& enemies = game_.world.enemies;
    const auto gap = [&](const Enemy& enemy) {
      return length(enemy.position - game_.world.player.position);
    };
    const auto nearer = [&](const Enemy& a, const Enemy& b) { return gap(a) < gap(b); };
    return static_cast<std::size_t>(std::min_element(enemies.begin(), enemies.end(), nearer) -
                                    enemies.begin());
  }

  void detach() {
    for_each_machine(game_, [&](auto& machine, auto& /*object*/) { machine.unobserve(overlay_); });
    overlay_ = {};
  }

  Game& game_;
  strata::imgui::Overlay overlay_;
  Subject subject_ = Subject::player;
  const void* foe_ = nullptr;  // the machine last shown
};

/// Where the camera would like its top left corner: a little ahead, and inside the level.
Vec framing(const Game& game, Vec hero, Vec view, std::optional<Vec> now) {
  const World& world = game.world;
  // In a fight it holds still on the floor, and keeps both sides in sight as far as it can.
  if (const auto index = game.foe()) {
    const Boss& boss = world.bosses[*index];
    const float middle =
        within((hero.x + boss.position.x) / 2, hero.x - view.x * 0.4F, hero.x + view.x * 0.4F);
    return {middle - view.x / 2, boss.lair.bottom - view.y * 0.72F};
  }
  Vec wanted = hero + Vec{world.player.velocity.x * 0.3F - view.x * 0.45F, -view.y * 0.68F};
  // It lets the hero jump without following, so that the ground stays in sight.
  if (now && !world.player.on_floor)
    wanted.y = std::clamp(now->y, wanted.y, hero.y - view.y * 0.33F);
  const Vec room = world.grid.size() - view;
  return {within(wanted.x, 0, std::max(room.x, 0.0F)), std::min(wanted.y, room.y)};
}

}  // namespace

void play(Window& window, Session& session) {
  Game& game = session.game;
  Controls controls;
  Overlays overlays(game);
  Particles particles;
  std::optional<Vec> camera;
  float lag = 0;  // the time that no tick has covered yet

  while (window.begin_frame([&](const SDL_Event& event) { controls.handle(event); })) {
    const ImGuiIO& io = ImGui::GetIO();
    const float dt = std::min(io.DeltaTime, longest_frame);
    for (lag += dt; lag >= tick_seconds; lag -= tick_seconds) {
      session.tick(controls.take());
      if (session.pressed() & button::overlay) overlays.next();
      particles.emit(game.cues);
    }
    game.animate(dt);

    const float width = io.DisplaySize.x - overlays.width();
    Canvas canvas{.zoom = io.DisplaySize.y / view_height,
                  .clock = static_cast<float>(ImGui::GetTime()),
                  .glide = lag / tick_seconds};
    const Player& player = game.world.player;
    const Vec wanted = framing(game, mix(player.previous, player.position, canvas.glide),
                               {width / canvas.zoom, view_height}, camera);
    camera = canvas.corner = mix(camera.value_or(wanted), wanted, dt * 6);

    draw_sky(canvas);
    draw_level(canvas, game);
    if (session.swarm) draw_swarm(canvas, *session.swarm);
    draw_enemies(canvas, game);
    draw_lair(canvas, game);
    draw_player(canvas, game);
    particles.draw(canvas, dt);
    draw_screens(session, window.fonts(), width);
    overlays.show();
    window.end_frame();
  }
}

}  // namespace platformer
