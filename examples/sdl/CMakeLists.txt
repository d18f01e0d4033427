cmake_minimum_required(VERSION 3.21)
project(levelpack_sdl LANGUAGES C)

find_package(SDL2 REQUIRED)
# A game of your own needs only one of these two ways.
find_package(levelpack QUIET)
if(NOT levelpack_FOUND)
    add_subdirectory(../../runtime/c levelpack)
endif()

add_executable(game main.c game.c painter.c)
target_compile_features(game PRIVATE c_std_99)
target_link_libraries(game PRIVATE levelpack::static SDL2::SDL2main SDL2::SDL2)
# Makes world.lpk and world.h.
levelpack_compile(game ../world/world.ldtk)

add_custom_target(play game "${CMAKE_CURRENT_BINARY_DIR}/world.lpk" USES_TERMINAL VERBATIM)
