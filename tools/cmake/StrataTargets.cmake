# How this project's own targets are compiled. Nothing here reaches a game's targets.

# Finds PACKAGE, unless the game has already defined its TARGET.
macro(strata_require package target)
  if(NOT TARGET ${target})
    find_package(${package} REQUIRED)
  endif()
endmacro()

# Sets PACKAGE_target to the first of the targets that the game or PACKAGE's CMake files define.
# Debian installs no such files for some libraries, only a MODULE for pkg-config.
function(strata_find_library package module)
  foreach(attempt given found)
    foreach(target IN LISTS ARGN)
      if(TARGET ${target})
        set(${package}_target ${target} PARENT_SCOPE)
        return()
      endif()
    endforeach()
    find_package(${package} CONFIG QUIET)
  endforeach()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${module})
  set(${package}_target PkgConfig::${package} PARENT_SCOPE)
endfunction()

# Links a tool or a test to strata::ecmascript if that is built, and tells its code so.
function(strata_link_scripts target)
  if(TARGET strata::ecmascript)
    target_link_libraries(${target} PRIVATE strata::ecmascript)
    target_compile_definitions(${target} PRIVATE STRATA_HAS_ECMASCRIPT)
  endif()
endfunction()

# Gives a program UTF-8 arguments and file names on Windows, as it has everywhere else.
function(strata_use_utf8 target)
  if(WIN32)
    set(folder ${PROJECT_SOURCE_DIR}/tools/cmake/windows)
    target_sources(${target} PRIVATE ${folder}/utf8.$<IF:$<BOOL:${MSVC}>,manifest,rc>)
    target_compile_definitions(${target} PRIVATE NOMINMAX)
  endif()
endfunction()

function(strata_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_definitions(${target}
    PRIVATE $<$<OR:$<CONFIG:Debug>,$<BOOL:${STRATA_ASSERTS}>>:STRATA_ASSERTS>)
  if(STRATA_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
    # Fused multiply-add would make results differ between processors.
    target_compile_options(${target} PRIVATE -ffp-contract=off $<$<BOOL:${STRATA_STRICT}>:-Werror>
      # Position-independent code would otherwise keep g++ from inlining our own functions.
      $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    if(PROJECT_IS_TOP_LEVEL OR STRATA_STRICT)
      target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
        -Wsign-conversion -Wold-style-cast -Woverloaded-virtual -Wno-missing-field-initializers
        # g++ 12 reports overlaps in std::string concatenation that cannot happen (bug 105329).
        $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
        # With 32-bit pointers, adding any unsigned index to an iterator would count as one.
        $<$<EQUAL:${CMAKE_SIZEOF_VOID_P},4>:-Wno-sign-conversion>)
    endif()
  endif()
endfunction()

# Defines strata::NAME from every source in the given folders, which may include engine internals.
# A folder and its subfolders are one unit of a unity build.
function(strata_add_library name)
  set(target strata_${name})
  add_library(${target})
  add_library(strata::${name} ALIAS ${target})
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    file(REAL_PATH ${folder} folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    target_sources(${target} PRIVATE ${sources})
  endforeach()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} UNITY_BUILD_MODE GROUP
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    WINDOWS_EXPORT_ALL_SYMBOLS ON)
  # A game may itself be a shared library. Nobody replaces our functions, so calls stay direct.
  if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/engine/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
  strata_compile_options(${target})
endfunction()
