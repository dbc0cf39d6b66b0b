# The libraries that the viewer needs, built from the sources in VAST_WEB_SOURCES. Their own builds spend minutes
# probing the compiler, and what they would find is known.
set(made ${PROJECT_BINARY_DIR}/include)

function(add_web_library name)
    add_library(${name} STATIC ${ARGN})
    target_compile_options(${name} PRIVATE -w -ffp-contract=off $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
    target_include_directories(${name} SYSTEM PUBLIC ${made})
endfunction()

set(from ${VAST_WEB_SOURCES}/sqlite3)
add_web_library(sqlite ${from}/sqlite3.c)
configure_file(${from}/sqlite3.h ${made}/sqlite3.h COPYONLY)
target_compile_options(sqlite PRIVATE -Oz)
target_compile_definitions(sqlite PRIVATE SQLITE_THREADSAFE=0 SQLITE_TEMP_STORE=3 SQLITE_OMIT_LOAD_EXTENSION
    SQLITE_OMIT_DEPRECATED SQLITE_OMIT_SHARED_CACHE SQLITE_OMIT_UTF16 SQLITE_OMIT_JSON)

set(from ${VAST_WEB_SOURCES}/libzstd/lib)
file(GLOB sources ${from}/common/*.c ${from}/compress/*.c ${from}/decompress/*.c)
add_web_library(zstd ${sources})
target_include_directories(zstd SYSTEM PUBLIC ${from})

set(from ${VAST_WEB_SOURCES}/meshoptimizer/src)
file(GLOB sources ${from}/*.cpp)
list(FILTER sources EXCLUDE REGEX "(codec|filter|analyzer)\\.cpp$")
add_web_library(meshoptimizer ${sources})
target_include_directories(meshoptimizer SYSTEM PUBLIC ${from})

set(from ${VAST_WEB_SOURCES}/jansson/src)
file(GLOB sources ${from}/*.c)
add_web_library(jansson ${sources})
set(json_inline inline)
set(json_have_long_long 1)
foreach(lacking localeconv atomic_builtins sync_builtins)
    set(json_have_${lacking} 0)
endforeach()
configure_file(${from}/jansson_config.h.in ${made}/jansson_config.h @ONLY)
configure_file(${from}/jansson.h ${made}/jansson.h COPYONLY)
file(CONFIGURE OUTPUT ${made}/jansson_private_config.h CONTENT "")
target_compile_definitions(jansson PRIVATE HAVE_STDINT_H HAVE_UNISTD_H)

# In double precision, with OPCODE's triangle meshes and no threads.
set(from ${VAST_WEB_SOURCES}/ode)
file(GLOB sources ${from}/ode/src/*.cpp ${from}/ode/src/joints/*.cpp ${from}/ou/src/ou/*.cpp ${from}/OPCODE/*.cpp
    ${from}/OPCODE/Ice/*.cpp)
list(FILTER sources EXCLUDE REGEX "(gimpact|libccd|trimesh_disabled)[^/]*$")
add_web_library(ode ${sources})
set(ODE_PRECISION dDOUBLE)
foreach(present ALLOCA_H GETTIMEOFDAY INTTYPES_H ISNAN STDINT_H SYS_TIME_H SYS_TYPES_H UNISTD_H)
    set(HAVE_${present} 1)
endforeach()
configure_file(${from}/config.h.cmake.in ode/config.h)
configure_file(${from}/include/ode/precision.h.in ${made}/ode/precision.h)
configure_file(${from}/include/ode/version.h.in ${made}/ode/version.h)
target_include_directories(ode SYSTEM PUBLIC ${from}/include)
target_include_directories(ode PRIVATE ${PROJECT_BINARY_DIR}/ode ${from}/ode/src ${from}/ode/src/joints ${from}/ou/include
    ${from}/OPCODE ${from}/OPCODE/Ice)
target_compile_definitions(ode PRIVATE __linux__ dNODEBUG dOU_ENABLED dTHREADING_INTF_DISABLED dTRIMESH_ENABLED
    dTRIMESH_OPCODE _OU_NAMESPACE=odeou _OU_FEATURE_SET=_OU_FEATURE_SET_BASICS _OU_TARGET_OS=_OU_TARGET_OS_GENUNIX)

# These two are headers alone, so the machine's own serve. Each is copied, to keep the rest of /usr/include out.
find_path(VAST_CGLM_FOLDER cglm/struct.h REQUIRED PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH)
find_path(VAST_STB_FOLDER stb_truetype.h REQUIRED PATHS /usr/include /usr/local/include PATH_SUFFIXES stb
    NO_CMAKE_FIND_ROOT_PATH)
file(COPY ${VAST_CGLM_FOLDER}/cglm ${VAST_STB_FOLDER}/stb_truetype.h ${VAST_STB_FOLDER}/stb_image_write.h
    DESTINATION ${made})
file(CONFIGURE OUTPUT stb.c CONTENT [[
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>
]])
add_web_library(stb ${PROJECT_BINARY_DIR}/stb.c)

set(web_libraries sqlite zstd meshoptimizer jansson ode stb)
