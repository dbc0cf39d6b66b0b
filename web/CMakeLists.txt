# The viewer and the scenes as WebAssembly, and the site round them. `./dev web` configures it with emcmake.
cmake_minimum_required(VERSION 3.21)
project(vast_web LANGUAGES C CXX)
get_filename_component(root ${PROJECT_SOURCE_DIR} DIRECTORY)

set(VAST_WEB_SOURCES "" CACHE PATH "The folder that tools/web-sources fills")
set(VAST_WEB_SITE ${PROJECT_BINARY_DIR}/site CACHE PATH "Where the site goes")
set(VAST_PROGRAM "" CACHE FILEPATH "The native vast, which draws the front page's pictures")
option(VAST_WERROR "Make warnings in the source errors" OFF)

set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-Os -DNDEBUG")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
include(${root}/cmake/compiler.cmake)
include(${root}/cmake/list.cmake)
include(cmake/libraries.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/*.c ${root}/store/*.c ${root}/physics/ode/*.c)
add_library(vast_libraries STATIC ${sources})
vast_strict_target(vast_libraries)
target_include_directories(vast_libraries PUBLIC ${root}/include PRIVATE ${root}/src)
target_link_libraries(vast_libraries PUBLIC ${web_libraries})

# All of app/ but world folders, the command line, and what needs a desktop.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${root}/app ${root}/app/*.c)
list(FILTER sources EXCLUDE REGEX "^(main\\.c|world/|cli/|base/(folder_walk|scratch)\\.c)")
list(FILTER sources EXCLUDE REGEX "^platform/(headless|sdl_input|speaker|threads|window)\\.c")
list(TRANSFORM sources PREPEND ${root}/app/)
include(${root}/cmake/app_tables.cmake)

# The HUD's alphabets and some signs, which is a seventh of the font.
find_program(VAST_HB_SUBSET hb-subset REQUIRED)
add_custom_command(OUTPUT hud.ttf DEPENDS ${VAST_FONT} VERBATIM
    COMMAND ${VAST_HB_SUBSET} ${VAST_FONT} --unicodes=20-17f,370-45f,2010-2026,2190-2193,2212 --no-hinting
        --output-file=hud.ttf)

add_executable(vast ${sources} shader_files.c hud.ttf)
vast_strict_target(vast)
target_include_directories(vast PRIVATE ${root}/app ${PROJECT_BINARY_DIR})
target_compile_definitions(vast PRIVATE _GNU_SOURCE VAST_FONT="/hud.ttf")
target_link_libraries(vast PRIVATE vast_libraries)
set_target_properties(vast PROPERTIES LINK_DEPENDS ${PROJECT_BINARY_DIR}/hud.ttf)
target_link_options(vast PRIVATE -Os --no-entry "SHELL:--embed-file hud.ttf@/hud.ttf"
    -sENVIRONMENT=web -sMODULARIZE -sEXPORT_ES6 -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
    -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=32MB -sTOTAL_STACK=4MB
    -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=ccall,GL,HEAPU8,HEAPF32)

include(cmake/site.cmake)
