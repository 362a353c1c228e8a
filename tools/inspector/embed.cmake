# Writes OUTPUT, a C++ source that defines page_files() with every file of FOLDER.

file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "      {\"${name}\", \"${escaped}\"},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"inspector/page_files.hpp\"

std::vector<strata::inspector::PageFile> strata::inspector::page_files() {
  return {
${entries}  };
}
")
