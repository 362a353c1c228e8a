# How this project's own targets are compiled. Nothing here reaches a game's targets.

function(strata_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
    # Fused multiply-add would make results differ between processors.
    target_compile_options(${target} PRIVATE -ffp-contract=off)
    if(STRATA_STRICT)
      target_compile_options(${target} PRIVATE -Werror -Wall -Wextra -Wpedantic -Wshadow -Wconversion
        -Wsign-conversion -Wold-style-cast -Woverloaded-virtual -Wno-missing-field-initializers
        # g++ 12 reports overlaps in std::string concatenation that cannot happen (bug 105329).
        $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
    endif()
  endif()
endfunction()

# Defines strata::NAME from every source in the given folders, which may include engine internals.
function(strata_add_library name)
  set(target strata_${name})
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} ${sources})
  add_library(strata::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/engine/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
  strata_compile_options(${target})
endfunction()
