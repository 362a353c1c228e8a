# Builds and installs what Strata needs on another platform, from the Debian source packages that
# are unpacked in the folder SOURCES.
cmake_minimum_required(VERSION 3.22)
project(strata_dependencies C CXX)

set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # a variable set here overrides a package's option
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_STANDARD 20)
add_compile_options(-w)  # their warnings are not ours to mend

function(add_package name)
  file(GLOB folder ${SOURCES}/${name}-*/CMakeLists.txt)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder} ${name})
endfunction()

add_package(fast-float)
add_package(googletest)
set(JSON_Install ON)
add_package(nlohmann-json3)
add_package(pugixml)

if(EMSCRIPTEN)
  set(SPDLOG_USE_STD_FORMAT ON)  # Debian's fmt is too old for Emscripten's clang
  set(SPDLOG_FMT_EXTERNAL OFF)
else()
  set(FMT_INSTALL ON)
  add_package(fmtlib)
  set(SPDLOG_FMT_EXTERNAL ON)
endif()
set(SPDLOG_INSTALL ON)
add_package(spdlog)

# QuickJS comes with a Makefile only.
file(GLOB quickjs ${SOURCES}/quickjs-*/quickjs.h)
cmake_path(GET quickjs PARENT_PATH quickjs)
file(STRINGS ${quickjs}/VERSION version)
set(sources cutils.c dtoa.c libregexp.c libunicode.c quickjs.c)
list(TRANSFORM sources PREPEND ${quickjs}/)
add_library(quickjs STATIC ${sources})
target_compile_definitions(quickjs PRIVATE _GNU_SOURCE CONFIG_VERSION="${version}")
# Told that this is Emscripten, QuickJS would not limit its stack.
target_compile_options(quickjs PRIVATE -O2 -fwrapv -ffp-contract=off
  "$<$<BOOL:${EMSCRIPTEN}>:-UEMSCRIPTEN;-include;malloc.h>")
install(TARGETS quickjs)
install(FILES ${quickjs}/quickjs.h TYPE INCLUDE)

# For the strata command.
if(WIN32)
  # CLI11 installs its headers only as a project of its own.
  file(GLOB cli11_headers ${SOURCES}/cli11-*/include/CLI)
  add_library(CLI11 INTERFACE)
  install(DIRECTORY ${cli11_headers} TYPE INCLUDE)
  install(TARGETS CLI11 EXPORT CLI11Config INCLUDES DESTINATION include)
  install(EXPORT CLI11Config NAMESPACE CLI11:: DESTINATION share/cmake/CLI11)

  foreach(extra OPENSSL ZLIB BROTLI)
    set(HTTPLIB_USE_${extra}_IF_AVAILABLE OFF)
  endforeach()
  add_package(cpp-httplib)
  set(LIBUV_BUILD_SHARED OFF)
  add_package(libuv1)
endif()
