# A toolchain file: a program for Linux that loads no library, not even the C library.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
