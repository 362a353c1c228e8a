strata_add_library(ecmascript .)
target_link_libraries(strata_ecmascript
  PUBLIC strata::strata
  PRIVATE QuickJS::QuickJS pugixml::pugixml)
# QuickJS's macros, such as JS_UNDEFINED, expand to C's compound literals.
target_compile_options(strata_ecmascript PRIVATE
  $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-c99-extensions>)
