# What each compiler is told.
include(CheckCSourceCompiles)

# A module cannot choose at run time: an engine that lacks SIMD refuses all of one that holds any.
if(EMSCRIPTEN OR CMAKE_SYSTEM_PROCESSOR MATCHES "^wasm")
    option(VAST_WASM_SIMD "Use WebAssembly SIMD" ON)
endif()

# Settings for every target of this project. None may fuse a multiply and an add: that rounds once, not twice, so
# results would differ between machines.
function(vast_target target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden
        CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    if(CMAKE_C_COMPILER_ID MATCHES "Clang" AND MSVC)
        # clang-cl ignores clang's own flags unless they are wrapped, and takes -Wall for every warning that it has.
        target_compile_options(${target} PRIVATE /clang:-ffp-contract=off /clang:-fno-math-errno /W4)
    elseif(MSVC)
        # Without /utf-8 it reads the source in the machine's code page, and the units hold a "µ".
        target_compile_options(${target} PRIVATE
            /fp:precise /FI${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../src/base/msvc.h /utf-8)
    elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra)
        if(VAST_WERROR)
            # In tests too: newer compilers refuse the first, and the second is how a test that is never run shows.
            target_compile_options(${target} PRIVATE
                $<$<COMPILE_LANGUAGE:C>:-Werror=implicit-function-declaration> -Werror=unused-function)
        endif()
    endif()
    if(VAST_WASM_SIMD)
        # Only the kernels use it. Where clang 14 vectorises plain code by itself, src/motion/free_fall.c comes out wrong.
        target_compile_options(${target} PRIVATE -msimd128 -fno-slp-vectorize -fno-vectorize)
    endif()
    if(VAST_CPU_SUPPORTS_LINKS)
        target_compile_definitions(${target} PRIVATE VASTI_CPU_SUPPORTS_LINKS)
    endif()
endfunction()

# The same, with the strict warnings that tests are spared.
function(vast_strict_target target)
    vast_target(${target})
    if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE -Wconversion -Wshadow $<$<BOOL:${VAST_WERROR}>:-Werror>)
    endif()
    if(CMAKE_C_COMPILER_ID MATCHES "Clang")
        # Later clangs bring these rules of C++20 with -Wconversion. In C a constant of an enum is a plain int.
        target_compile_options(${target} PRIVATE
            -Wno-enum-float-conversion -Wno-enum-enum-conversion -Wno-enum-compare-conditional)
    endif()
    if(MINGW)
        # Its isfinite and isnan pass a double to their float forms, in a branch that is never taken.
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
        # gcc spills AVX registers as if Windows aligned the stack for them (gcc bug 54412). Needs binutils 2.38.
        target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
    endif()
endfunction()

# See src/base/cpu.h. A toolchain that only archives its trial builds cannot tell what links.
if(CMAKE_C_COMPILER_ID MATCHES "Clang" AND NOT CMAKE_TRY_COMPILE_TARGET_TYPE STREQUAL STATIC_LIBRARY)
    check_c_source_compiles([[int main(void) { return !__builtin_cpu_supports("avx2"); }]] VAST_CPU_SUPPORTS_LINKS)
endif()
