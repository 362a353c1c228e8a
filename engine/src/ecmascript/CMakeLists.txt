if(NOT TARGET QuickJS::QuickJS)
  list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/tools/cmake)
  find_package(QuickJS MODULE)
endif()
if(NOT TARGET QuickJS::QuickJS)
  include(FetchContent)
  # A SOURCE_SUBDIR that does not exist leaves adding it to us, so that only its library is built.
  FetchContent_Declare(quickjs
    GIT_REPOSITORY https://github.com/quickjs-ng/quickjs.git GIT_TAG v0.15.1 GIT_SHALLOW ON
    SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(quickjs)
  add_subdirectory(${quickjs_SOURCE_DIR} ${quickjs_BINARY_DIR} EXCLUDE_FROM_ALL SYSTEM)
  # An alias would oblige us to export QuickJS's own target along with ours.
  add_library(QuickJS::QuickJS INTERFACE IMPORTED)
  target_link_libraries(QuickJS::QuickJS INTERFACE qjs)
  set_target_properties(qjs PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()

strata_add_library(ecmascript .)
target_link_libraries(strata_ecmascript
  PUBLIC strata::strata
  PRIVATE QuickJS::QuickJS pugixml::pugixml)
# QuickJS's macros, such as JS_UNDEFINED, expand to C's compound literals.
target_compile_options(strata_ecmascript PRIVATE
  $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-c99-extensions>)
