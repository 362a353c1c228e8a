strata_require(FastFloat FastFloat::fast_float)
strata_require(pugixml pugixml::pugixml)
strata_require(spdlog spdlog::spdlog)

# A call of the game runs through these, so they are compiled as one unit and inline each other.
set(running events plan run code machine)
list(TRANSFORM running PREPEND src/)
strata_add_library(strata src/base src/chart src/compiler src/planner src/program
  src/steps src/codegen src/linker  ${running} src/crowd src/snapshot src/migrate)
list(TRANSFORM running APPEND /*.cpp)
file(GLOB running_sources ${running})
set_source_files_properties(${running_sources} PROPERTIES UNITY_GROUP running)
set_target_properties(strata_strata PROPERTIES OUTPUT_NAME strata)
target_link_libraries(strata_strata
  PRIVATE pugixml::pugixml spdlog::spdlog $<BUILD_INTERFACE:FastFloat::fast_float>)
if(APPLE)  # elsewhere iconv is part of the C library, or Windows does its work
  target_link_libraries(strata_strata PRIVATE iconv)
endif()
if(STRATA_PLAIN_CROWDS)
  target_compile_definitions(strata_strata PRIVATE STRATA_PLAIN_CROWDS)
endif()
if(STRATA_LACKS_QUICKJS)
  target_compile_definitions(strata_strata PRIVATE STRATA_LACKS_QUICKJS)
endif()

# A folder with a CMakeLists.txt of its own is an optional library.
file(GLOB optional_libraries CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(file IN LISTS optional_libraries)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  string(TOUPPER STRATA_WITH_${name} wanted)
  if(${wanted})
    add_subdirectory(${folder})
  endif()
endforeach()
