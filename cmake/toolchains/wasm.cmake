# 32-bit WebAssembly by clang and wasi-libc. Programs run under Node.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
# The linker's own stack is 64 KB, and overflows into the data unnoticed. One that lies first traps instead.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,--stack-first,-z,stack-size=8388608")
# Node 20 can crash when it collects garbage inside a fast call to WASI.
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-warnings --no-turbo-fast-api-calls --experimental-wasi-unstable-preview1
    ${CMAKE_CURRENT_LIST_DIR}/wasi.mjs)
