# Two copies of Dear ImGui in one program would clash, so the game's own target comes first.
set(STRATA_IMGUI_TARGET "" CACHE STRING
  "The game's Dear ImGui target, if it is named neither imgui::imgui nor imgui")
if(STRATA_IMGUI_TARGET)
  set(imgui_target ${STRATA_IMGUI_TARGET})
elseif(TARGET imgui::imgui)
  set(imgui_target imgui::imgui)
elseif(TARGET imgui)
  set(imgui_target imgui)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(imgui REQUIRED IMPORTED_TARGET GLOBAL imgui)
  set(imgui_target PkgConfig::imgui)
endif()

strata_add_library(imgui .)
target_link_libraries(strata_imgui PUBLIC strata::strata ${imgui_target})
