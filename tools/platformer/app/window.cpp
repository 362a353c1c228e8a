#include "app/window.hpp"

#include <imgui.h>
#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>  // its name before 1.89.3
#endif

#include <memory>
#include <string_view>
#include <utility>

namespace platformer {
namespace {

ImFont* add_font(float magnification) {
  ImFontConfig config;
  config.SizePixels = 13 * magnification;  // the built-in font is sharp at multiples of 13
  config.OversampleH = 1;
  config.PixelSnapH = true;
  return ImGui::GetIO().Fonts->AddFontDefault(&config);
}

/// Debian's Dear ImGui is built without its SDL_Renderer backend.
void render(SDL_Renderer* renderer, SDL_Texture* atlas, const ImDrawList& list) {
  constexpr int stride = sizeof(ImDrawVert);
  for (const ImDrawCmd& command : list.CmdBuffer) {
    if (command.ElemCount == 0) continue;
    const ImVec4 area = command.ClipRect;
    const SDL_Rect clip{static_cast<int>(area.x), static_cast<int>(area.y),
                        static_cast<int>(area.z - area.x), static_cast<int>(area.w - area.y)};
    SDL_RenderSetClipRect(renderer, &clip);
    const int skipped = static_cast<int>(command.VtxOffset);
    const ImDrawVert& first = list.VtxBuffer[skipped];
    SDL_RenderGeometryRaw(renderer, atlas, &first.pos.x, stride,
                          reinterpret_cast<const SDL_Color*>(&first.col), stride, &first.uv.x,
                          stride, list.VtxBuffer.Size - skipped,
                          list.IdxBuffer.Data + command.IdxOffset,
                          static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
  }
}

}  // namespace

std::string user_folder() {
  const std::unique_ptr<char, void (*)(void*)> folder(SDL_GetPrefPath("strata", "platformer"),
                                                      SDL_free);
  return folder ? folder.get() : "./";
}

Window::Window() {
  if (SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER) != 0) {
    error_ = SDL_GetError();
    return;
  }
  // SDL turns to these when it finds no screen.
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  if (driver == "offscreen" || driver == "dummy") {
    error_ = "SDL found no screen";
    return;
  }
  window_ = SDL_CreateWindow("Strata platformer", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                             1280, 720, SDL_WINDOW_RESIZABLE);
  if (window_ != nullptr) renderer_ = SDL_CreateRenderer(window_, -1, SDL_RENDERER_PRESENTVSYNC);
  if (renderer_ == nullptr) {
    error_ = SDL_GetError();
    return;
  }
  SDL_SetWindowMinimumSize(window_, 960, 540);
  SDL_StopTextInput();
  start_imgui();
}

void Window::start_imgui() {
  ImGui::CreateContext();
#if IMGUI_VERSION_NUM >= 18700
  ImGui_ImplSDL2_InitForSDLRenderer(window_, renderer_);
#else
  ImGui_ImplSDL2_InitForSDLRenderer(window_);
#endif
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  fonts_ = {add_font(1), add_font(2), add_font(6)};

  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
  atlas_ =
      SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height);
  SDL_UpdateTexture(atlas_, nullptr, pixels, width * 4);
  SDL_SetTextureBlendMode(atlas_, SDL_BLENDMODE_BLEND);

  ImGuiStyle& style = ImGui::GetStyle();
  style.AntiAliasedLinesUseTex = false;  // it needs a filtered texture, which would blur the font
  style.WindowRounding = 6;
  style.FrameRounding = 3;
  style.FramePadding.y = 2;
  style.CellPadding.y = 1;
  for (const auto& [part, colour] : {std::pair{ImGuiCol_WindowBg, rgb(ink::night, 0.92F)},
                                     {ImGuiCol_TitleBg, rgb(0x414672)},
                                     {ImGuiCol_TitleBgActive, rgb(0x414672)},
                                     {ImGuiCol_Header, rgb(0x2d3153)},
                                     {ImGuiCol_TextDisabled, rgb(0x9591b5)}})
    style.Colors[part] = ImColor(colour);
}

Window::~Window() {
  if (renderer_ != nullptr) {
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
    SDL_DestroyRenderer(renderer_);  // and its textures
  }
  SDL_Quit();  // and its windows and gamepads
}

bool Window::begin_frame(const std::function<void(const SDL_Event&)>& handle) {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (event.type == SDL_QUIT) return false;
    ImGui_ImplSDL2_ProcessEvent(&event);
    handle(event);
  }
  ImGui_ImplSDL2_NewFrame();
  ImGui::NewFrame();
  return true;
}

void Window::end_frame() {
  ImGui::Render();
  const ImDrawData& frame = *ImGui::GetDrawData();
  SDL_RenderSetClipRect(renderer_, nullptr);
  SDL_RenderClear(renderer_);
  for (int list = 0; list < frame.CmdListsCount; ++list)
    render(renderer_, atlas_, *frame.CmdLists[list]);
  SDL_RenderPresent(renderer_);

  // Where nothing waits for the screen, such as when minimised, the loop would take a whole core.
  constexpr Uint64 shortest_frame = 4;
  const Uint64 spent = SDL_GetTicks64() - last_frame_;
  if (spent < shortest_frame) SDL_Delay(static_cast<Uint32>(shortest_frame - spent));
  last_frame_ = SDL_GetTicks64();
}

}  // namespace platformer
