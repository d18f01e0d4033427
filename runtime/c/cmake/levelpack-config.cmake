# What find_package(levelpack) reads.

if(CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "levelpack needs CMake 3.21 or newer")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/levelpack-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/levelpack-compile.cmake")

if(NOT TARGET levelpack::static)
    get_filename_component(_levelpack_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
    levelpack_import(INCLUDE "${_levelpack_prefix}/include" LIBRARIES "${_levelpack_prefix}/lib"
        DLLS "${_levelpack_prefix}/bin" COMMAND "${_levelpack_prefix}/bin")
    unset(_levelpack_prefix)
endif()
