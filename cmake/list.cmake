# Writes `output`, which has a line ENTRY(name) for each file that matches the patterns, so that a table of scenes or
# benchmarks needs no upkeep. `strip` is a regular expression for what to take off each file's name.
function(vast_list_files output strip)
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    set(entries "")
    foreach(file ${files})
        get_filename_component(name ${file} NAME)
        string(REGEX REPLACE ${strip} "" name ${name})
        string(APPEND entries "ENTRY(${name})\n")
    endforeach()
    file(CONFIGURE OUTPUT ${output} CONTENT "${entries}")
endfunction()
