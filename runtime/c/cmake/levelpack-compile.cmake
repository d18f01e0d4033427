cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# levelpack_compile(<target> <project> [OUTPUT <path>] [HEADER <file>] [OPTIONS <option>...])
#
# Compiles an editor's project, or a folder of maps, before <target> is built, and again whenever a
# file that it needs is saved.
#
#   OUTPUT   The pack, or the folder for a folder's packs. The default is <name>.lpk, or <name>.
#   HEADER   The header of constants, which <target> can include. The default is <name>.h.
#   OPTIONS  More options for `levelpack build`, such as --compress.
#
# <project> is relative to the current source folder, and the others to the current binary folder.
function(levelpack_compile target project)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "OUTPUT;HEADER" OPTIONS)
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "levelpack_compile does not know ${arg_UNPARSED_ARGUMENTS}")
    endif()
    get_filename_component(project "${project}" ABSOLUTE)
    get_filename_component(name "${project}" NAME_WE)
    string(MAKE_C_IDENTIFIER "${target}_${name}_levels" step)

    if(NOT arg_OUTPUT AND IS_DIRECTORY "${project}")
        set(arg_OUTPUT "${name}")
    elseif(NOT arg_OUTPUT)
        set(arg_OUTPUT "${name}.lpk")
    endif()
    if(NOT arg_HEADER)
        set(arg_HEADER "${name}.h")
    endif()
    get_filename_component(output "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    get_filename_component(header "${arg_HEADER}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    get_filename_component(header_folder "${header}" DIRECTORY)

    # A folder's packs are not known yet, so a stamp stands for them.
    set(result "${output}")
    if(IS_DIRECTORY "${project}")
        set(result "${CMAKE_CURRENT_BINARY_DIR}/${step}.stamp")
    endif()
    set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${step}.d")

    # The header is left alone unless a name changes, so saving a level compiles no C.
    add_custom_command(OUTPUT "${result}" BYPRODUCTS "${header}" DEPFILE "${depfile}"
        COMMAND levelpack::command build "${project}" -o "${output}" --header "${header}"
            --depfile "${depfile}" --depfile-target "${result}" ${arg_OPTIONS}
        COMMAND "${CMAKE_COMMAND}" -E touch "${result}"
        DEPENDS levelpack::command "${project}"
        COMMENT "Compiling the levels of ${name}" VERBATIM)
    add_custom_target(${step} DEPENDS "${result}")
    add_dependencies(${target} ${step})
    target_include_directories(${target} PRIVATE "${header_folder}")
endfunction()

cmake_policy(POP)
