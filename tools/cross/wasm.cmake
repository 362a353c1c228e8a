# 32-bit WebAssembly by Emscripten, with threads and exceptions for the tests. Programs run under
# Node.js, and see the files of this system.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT
  OUTPUT_VARIABLE emscripten OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)
set(CMAKE_C_FLAGS_INIT -pthread)
set(CMAKE_CXX_FLAGS_INIT "-pthread -fwasm-exceptions")
string(JOIN " " CMAKE_EXE_LINKER_FLAGS_INIT -sNODERAWFS -sEXIT_RUNTIME -sPTHREAD_POOL_SIZE=8
  -sINITIAL_MEMORY=2047MB -sSTACK_SIZE=8MB -sDEFAULT_PTHREAD_STACK_SIZE=1MB)
set(CMAKE_EXE_LINKER_FLAGS_RELEASE -O1 CACHE STRING "Above -O1, each link takes a minute")
