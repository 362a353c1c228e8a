# Finds QuickJS, or else fetches quickjs-ng, and turns STRATA_WITH_ECMASCRIPT on. Where neither can
# be done, it says so and turns STRATA_LACKS_QUICKJS on.

function(strata_fetch_quickjs)
  set(repository https://github.com/quickjs-ng/quickjs.git)
  set(release v0.15.1)
  set(source ${PROJECT_BINARY_DIR}/quickjs-ng-${release})
  # Not FetchContent, whose failure would end the whole configuration.
  find_package(Git QUIET)
  if(Git_FOUND AND NOT EXISTS ${source})
    file(REMOVE_RECURSE ${source}.part)
    execute_process(TIMEOUT 120 RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET
      COMMAND ${GIT_EXECUTABLE} clone --depth 1 --branch ${release} ${repository} ${source}.part)
    if(NOT failed)
      file(RENAME ${source}.part ${source})
    endif()
  endif()
  if(NOT EXISTS ${source})
    return()
  endif()

  # Unoptimised, it takes several times the stack, and a script that works in a release build would
  # pass its limit in a debug one.
  set(CMAKE_BUILD_TYPE Release)
  set(CMAKE_C_FLAGS_DEBUG "${CMAKE_C_FLAGS_RELEASE}")
  add_subdirectory(${source} ${source}-build EXCLUDE_FROM_ALL)
  set_target_properties(qjs PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # An alias would oblige us to export QuickJS's own target along with ours.
  add_library(QuickJS::QuickJS INTERFACE IMPORTED)
  target_link_libraries(QuickJS::QuickJS INTERFACE qjs)
  target_include_directories(QuickJS::QuickJS INTERFACE ${source})
endfunction()

if(NOT TARGET QuickJS::QuickJS)
  list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
  find_package(QuickJS MODULE)
endif()
if(NOT TARGET QuickJS::QuickJS AND STRATA_FETCH_QUICKJS)
  enable_language(C)
  strata_fetch_quickjs()
endif()

string(CONCAT lack "QuickJS 2025-04-26 or later is not installed, and quickjs-ng was not fetched. "
  "Install one of them and set QuickJS_ROOT, or install git and connect to the network.")
if(TARGET QuickJS::QuickJS)
  set(STRATA_WITH_ECMASCRIPT ON)
elseif(STRATA_WITH_ECMASCRIPT)
  message(FATAL_ERROR "${lack}")
else()
  set(STRATA_LACKS_QUICKJS ON)
  message(WARNING "${lack} Everything else is built: strata will not run charts with "
    "datamodel=\"ecmascript\", and their tests are skipped.")
endif()
