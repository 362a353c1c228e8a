# Finds an installed QuickJS or quickjs-ng, and defines QuickJS::QuickJS.
# Set QuickJS_ROOT or CMAKE_PREFIX_PATH to look in another prefix.

find_path(QuickJS_INCLUDE_DIR quickjs.h PATH_SUFFIXES quickjs)
find_library(QuickJS_LIBRARY NAMES quickjs qjs NAMES_PER_DIR PATH_SUFFIXES quickjs)
mark_as_advanced(QuickJS_INCLUDE_DIR QuickJS_LIBRARY)

set(_quickjs_problem "")
if(QuickJS_INCLUDE_DIR)
  # QuickJS's header gives no version, but ropes came with 2025-04-26.
  file(READ ${QuickJS_INCLUDE_DIR}/quickjs.h _quickjs_header)
  if(NOT _quickjs_header MATCHES "JS_TAG_STRING_ROPE" OR
     _quickjs_header MATCHES "QJS_VERSION_MAJOR 0\n#define QJS_VERSION_MINOR ([0-9]|1[0-4])\n")
    set(_quickjs_problem
      "${QuickJS_INCLUDE_DIR}/quickjs.h is older than QuickJS 2025-04-26 or quickjs-ng 0.15")
    # So that the next run looks again.
    unset(QuickJS_INCLUDE_DIR CACHE)
    unset(QuickJS_LIBRARY CACHE)
  endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(QuickJS REQUIRED_VARS QuickJS_LIBRARY QuickJS_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "${_quickjs_problem}")

if(QuickJS_FOUND AND NOT TARGET QuickJS::QuickJS)
  find_package(Threads REQUIRED)
  add_library(QuickJS::QuickJS UNKNOWN IMPORTED)
  set_target_properties(QuickJS::QuickJS PROPERTIES
    IMPORTED_LOCATION ${QuickJS_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${QuickJS_INCLUDE_DIR})
  target_link_libraries(QuickJS::QuickJS INTERFACE Threads::Threads $<$<BOOL:${UNIX}>:m>)
endif()
