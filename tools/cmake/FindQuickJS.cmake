# Finds an installed QuickJS or quickjs-ng, and defines QuickJS::QuickJS.
# Set QuickJS_ROOT or CMAKE_PREFIX_PATH to look in another prefix.

find_path(QuickJS_INCLUDE_DIR quickjs.h PATH_SUFFIXES quickjs)
find_library(QuickJS_LIBRARY NAMES quickjs qjs NAMES_PER_DIR PATH_SUFFIXES quickjs)
mark_as_advanced(QuickJS_INCLUDE_DIR QuickJS_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(QuickJS REQUIRED_VARS QuickJS_LIBRARY QuickJS_INCLUDE_DIR)

if(QuickJS_FOUND AND NOT TARGET QuickJS::QuickJS)
  find_package(Threads REQUIRED)
  add_library(QuickJS::QuickJS UNKNOWN IMPORTED)
  set_target_properties(QuickJS::QuickJS PROPERTIES
    IMPORTED_LOCATION ${QuickJS_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${QuickJS_INCLUDE_DIR})
  target_link_libraries(QuickJS::QuickJS INTERFACE Threads::Threads $<$<BOOL:${UNIX}>:m>)
endif()
