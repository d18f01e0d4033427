# Makes the targets levelpack::static, levelpack::shared and levelpack::command, from the folders
# that hold their files. The files have the names that Cargo gives them.
function(levelpack_import)
    cmake_parse_arguments(PARSE_ARGV 0 arg GLOBAL "INCLUDE;LIBRARIES;DLLS;COMMAND" "")
    set(scope "")
    if(arg_GLOBAL)
        set(scope GLOBAL)
    endif()

    set(static "${arg_LIBRARIES}/liblevelpack_c.a")
    # Rust's standard library needs the system's libraries, as `--print native-static-libs` lists them.
    if(WIN32)
        set(system ws2_32 userenv ntdll dbghelp)
        set(shared "${arg_DLLS}/levelpack_c.dll")
        set(import_library "${arg_LIBRARIES}/liblevelpack_c.dll.a")
        if(MSVC)
            set(static "${arg_LIBRARIES}/levelpack_c.lib")
            set(import_library "${arg_LIBRARIES}/levelpack_c.dll.lib")
        endif()
    elseif(APPLE)
        set(system m)
        set(shared "${arg_LIBRARIES}/liblevelpack_c.dylib")
    else()
        set(system pthread dl m)
        set(shared "${arg_LIBRARIES}/liblevelpack_c.so")
    endif()

    add_library(levelpack::static STATIC IMPORTED ${scope})
    set_target_properties(levelpack::static PROPERTIES IMPORTED_LOCATION "${static}"
        INTERFACE_INCLUDE_DIRECTORIES "${arg_INCLUDE}" INTERFACE_LINK_LIBRARIES "${system}")

    add_library(levelpack::shared SHARED IMPORTED ${scope})
    set_target_properties(levelpack::shared PROPERTIES IMPORTED_LOCATION "${shared}"
        INTERFACE_INCLUDE_DIRECTORIES "${arg_INCLUDE}")
    if(WIN32)
        set_target_properties(levelpack::shared PROPERTIES IMPORTED_IMPLIB "${import_library}")
    endif()

    set(command "${arg_COMMAND}/levelpack")
    if(CMAKE_HOST_WIN32)
        string(APPEND command .exe)
    endif()
    add_executable(levelpack::command IMPORTED ${scope})
    set_target_properties(levelpack::command PROPERTIES IMPORTED_LOCATION "${command}")
endfunction()
