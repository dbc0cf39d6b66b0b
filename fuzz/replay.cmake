# Makes each fuzzer a test: a short run that is the same every time, and needs no libFuzzer.
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
foreach(name ${fuzz_names})
    vast_fuzz_target(replay_${name} ${name} ${CMAKE_CURRENT_LIST_DIR}/support/replay.c)
    add_test(NAME fuzz/${name} COMMAND replay_${name} ${seeds})
    set_tests_properties(fuzz/${name} PROPERTIES TIMEOUT 600)
endforeach()
