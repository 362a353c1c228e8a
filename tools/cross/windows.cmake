# 64-bit Windows by mingw-w64. Programs run under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)  # unoptimised tests have too many sections without it
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)  # so that a program needs no DLL of the compiler's
# With addresses at random, Wine now and then finds one that Windows fixes taken, and cannot start.
set(CMAKE_CROSSCOMPILING_EMULATOR setarch --addr-no-randomize wine)
