# strata_add_chart(TARGET CHART [STRICT] [HEADER NAME] [NAMESPACE NAME] [ROOT FOLDER])
#
# Before TARGET compiles, validates CHART and writes the header of its ids, which TARGET can then
# include. Both happen again whenever the chart, or a file that it reads, changes.
function(strata_add_chart target chart)
  cmake_parse_arguments(PARSE_ARGV 2 arg "STRICT" "HEADER;NAMESPACE;ROOT" "")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR
      "Usage: strata_add_chart(TARGET CHART [STRICT] [HEADER NAME] [NAMESPACE NAME] [ROOT FOLDER])")
  endif()
  if(NOT TARGET strata::cli)
    message(FATAL_ERROR "strata_add_chart needs the strata command; set STRATA_BUILD_CLI=ON")
  endif()

  cmake_path(ABSOLUTE_PATH chart NORMALIZE)
  cmake_path(GET chart STEM LAST_ONLY stem)
  if(NOT arg_HEADER)
    set(arg_HEADER "${stem}_chart.hpp")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_charts")
  set(header "${folder}/${arg_HEADER}")
  cmake_path(GET header PARENT_PATH header_folder)

  set(validate_options "")
  set(header_options --output "${header}" --depfile "${header}.d")
  if(arg_STRICT)
    list(APPEND validate_options --strict)
  endif()
  if(arg_NAMESPACE)
    list(APPEND header_options --namespace "${arg_NAMESPACE}")
  endif()
  if(arg_ROOT)
    cmake_path(ABSOLUTE_PATH arg_ROOT NORMALIZE)
    list(APPEND validate_options --root "${arg_ROOT}")
    list(APPEND header_options --root "${arg_ROOT}")
  endif()

  add_custom_command(OUTPUT "${header}"
    COMMAND strata::cli validate "${chart}" ${validate_options}
    COMMAND ${CMAKE_COMMAND} -E make_directory "${header_folder}"
    COMMAND strata::cli header "${chart}" ${header_options}
    DEPENDS "${chart}" strata::cli
    DEPFILE "${header}.d"
    COMMENT "Validating ${stem} and writing ${arg_HEADER}"
    VERBATIM)
  # A target of its own lets this be called from any folder, not only from TARGET's.
  string(MAKE_C_IDENTIFIER "${arg_HEADER}" name)
  add_custom_target(${target}_${name} DEPENDS "${header}")
  add_dependencies(${target} ${target}_${name})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
endfunction()
