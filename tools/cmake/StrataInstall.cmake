# Installs what was built, with a package config for find_package(strata), and sets up CPack.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/strata)

# Programs and libraries find shared libraries beside them, wherever the prefix is moved.
if(BUILD_SHARED_LIBS)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
  set(rpath ${origin} ${origin}/${bin_to_lib})
endif()

# Each part has a file of its own, so that a game needs the dependencies only of those it uses.
# A part comes after those that it links.
set(parts "")
foreach(part strata save scenario analysis ecmascript recorder imgui cli)
  if(TARGET strata_${part})
    list(APPEND parts ${part})
    set_property(TARGET strata_${part} APPEND PROPERTY INSTALL_RPATH ${rpath})
    install(TARGETS strata_${part} EXPORT strata-${part}
      INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT strata-${part} NAMESPACE strata:: DESTINATION ${package_dir}
      FILE ${part}Targets.cmake)
  endif()
endforeach()

# Few systems have QuickJS, and its versions differ in layout, so a static one goes along.
if(TARGET strata_ecmascript AND NOT BUILD_SHARED_LIBS)
  if(TARGET qjs)
    set(quickjs_archive $<TARGET_FILE:qjs>)
  elseif(QuickJS_LIBRARY MATCHES "\\.a$")
    set(quickjs_archive ${QuickJS_LIBRARY})
  endif()
  if(quickjs_archive)
    set(bundled_quickjs libstrata_quickjs${CMAKE_STATIC_LIBRARY_SUFFIX})
    install(FILES ${quickjs_archive} TYPE LIB RENAME ${bundled_quickjs})
  endif()
endif()

configure_file(${CMAKE_CURRENT_LIST_DIR}/strataConfig.cmake.in package/strataConfig.cmake @ONLY)
write_basic_package_version_file(package/strataConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})
install(FILES tools/cmake/FindQuickJS.cmake tools/cmake/StrataCharts.cmake
  DESTINATION ${package_dir})
install(DIRECTORY engine/include/strata TYPE INCLUDE)
install(DIRECTORY schema/ DESTINATION ${CMAKE_INSTALL_DATADIR}/strata)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_SOURCE_IGNORE_FILES /\\.git/ /build/ /node_modules/)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
