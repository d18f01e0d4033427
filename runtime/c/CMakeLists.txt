# Builds the library and the command with Cargo. Install it, or use it through add_subdirectory.
cmake_minimum_required(VERSION 3.21)

file(STRINGS ../../Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(levelpack VERSION ${version} LANGUAGES C)

find_program(LEVELPACK_CARGO cargo HINTS ENV CARGO_HOME "$ENV{HOME}/.cargo" PATH_SUFFIXES bin REQUIRED)
set(LEVELPACK_PROFILE release CACHE STRING "Cargo's profile: release or dev")
set(LEVELPACK_RUST_TARGET "" CACHE STRING "The library's Rust target, if it is not Cargo's default")
set(LEVELPACK_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")

set(cargo_build "${LEVELPACK_CARGO}" build --locked --profile ${LEVELPACK_PROFILE}
    --manifest-path "${CMAKE_CURRENT_SOURCE_DIR}/Cargo.toml" --target-dir "${LEVELPACK_TARGET_DIR}")
string(REGEX REPLACE "^dev$" debug profile_folder ${LEVELPACK_PROFILE})
set(command_folder "${LEVELPACK_TARGET_DIR}/${profile_folder}")
# The command always runs on the computer that builds.
if(LEVELPACK_RUST_TARGET)
    set(library_folder "${LEVELPACK_TARGET_DIR}/${LEVELPACK_RUST_TARGET}/${profile_folder}")
    set(commands COMMAND ${cargo_build} -p levelpack-cli
        COMMAND ${cargo_build} -p levelpack-c --target ${LEVELPACK_RUST_TARGET})
else()
    set(library_folder "${command_folder}")
    set(commands COMMAND ${cargo_build} -p levelpack-cli -p levelpack-c)
endif()

include(cmake/levelpack-targets.cmake)
include(cmake/levelpack-compile.cmake)
levelpack_import(GLOBAL INCLUDE "${CMAKE_CURRENT_SOURCE_DIR}/include"
    LIBRARIES "${library_folder}" DLLS "${library_folder}" COMMAND "${command_folder}")

get_target_property(command levelpack::command IMPORTED_LOCATION)
get_target_property(static levelpack::static IMPORTED_LOCATION)
get_target_property(shared levelpack::shared IMPORTED_LOCATION)
set(libraries "${static}")
if(WIN32)
    get_target_property(import_library levelpack::shared IMPORTED_IMPLIB)
    list(APPEND libraries "${import_library}")
endif()
add_custom_target(levelpack_cargo ALL ${commands}
    BYPRODUCTS "${command}" "${shared}" ${libraries} USES_TERMINAL VERBATIM)
foreach(name command static shared)
    add_dependencies(levelpack::${name} levelpack_cargo)
endforeach()

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

include(CMakePackageConfigHelpers)
get_target_property(system_libraries levelpack::static INTERFACE_LINK_LIBRARIES)
list(TRANSFORM system_libraries PREPEND -l)
list(JOIN system_libraries " " system_libraries)
configure_file(levelpack.pc.in levelpack.pc @ONLY)
write_basic_package_version_file(levelpack-config-version.cmake COMPATIBILITY SameMinorVersion)

# The installed files find each other by these relative places, so the whole prefix can move.
install(PROGRAMS "${command}" DESTINATION bin)
install(PROGRAMS "${shared}" DESTINATION $<IF:$<BOOL:${WIN32}>,bin,lib>)
install(FILES ${libraries} DESTINATION lib)
install(FILES include/levelpack.h DESTINATION include)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/levelpack.pc" DESTINATION lib/pkgconfig)
install(DIRECTORY cmake/ DESTINATION lib/cmake/levelpack)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/levelpack-config-version.cmake" DESTINATION lib/cmake/levelpack)
install(DIRECTORY lua/ DESTINATION share/levelpack/lua)
install(FILES include/levelpack.h DESTINATION share/levelpack/lua)
