#include <imgui.h>

#include "platformer/stage.hpp"
#include "strata/imgui.hpp"

namespace platformer::test {
namespace {

/// Dear ImGui with no screen, which gives back the text that it was asked to draw.
class OverlayTest : public testing::Test {
 protected:
  OverlayTest() {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {800, 2000};
    io.Fonts->Build();
  }
  ~OverlayTest() override { ImGui::DestroyContext(); }

  std::string frame() {
    ImGui::NewFrame();
    ImGui::SetNextWindowSize({400, 1500});
    ImGui::Begin("Player");  // the overlay adds to this window, so the log catches it
    ImGui::LogToClipboard();
    overlay.show("Player", machine, player);
    ImGui::LogFinish();
    ImGui::End();
    ImGui::Render();
    return ImGui::GetClipboardText();
  }

  strata::imgui::Overlay overlay;
  Stage stage;
  strata::Machine<Player>& machine = stage.player_machine;
  const Player& player = stage.world.player;
};

TEST_F(OverlayTest, ShowsStatesTimersTransitionsAndVariables) {
  frame();
  stage.hold(dash, 7);
  const std::string text = frame();
  EXPECT_THAT(text, HasSubstr("Idle Run Sprint"));
  EXPECT_THAT(text, HasSubstr("0.10s after: Dash > Resume"));
  EXPECT_THAT(text, HasSubstr("0.40s cooldown: Action > Dash"));
  EXPECT_THAT(text, HasSubstr("Action > Dash dash"));
  EXPECT_THAT(text, HasSubstr("velocity.x 500"));
}

TEST_F(OverlayTest, ListsATransitionOnceHoweverOftenItIsShown) {
  frame();
  frame();
  stage.tick(right);
  const std::string text = frame();
  EXPECT_THAT(text, HasSubstr("Idle > Run move != 0"));
  EXPECT_EQ(text.find("Idle > Run"), text.rfind("Idle > Run"));
}

}  // namespace
}  // namespace platformer::test
