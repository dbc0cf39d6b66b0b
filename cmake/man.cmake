# cmake -DPROGRAM=vast -DOUTPUT=vast.1 -P man.cmake
# Writes the man page from what the program says of itself, so that the two cannot differ.

# What the program prints for these arguments, with all that is special to roff escaped but the hyphens.
function(ask out)
    execute_process(COMMAND ${PROGRAM} ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    string(REPLACE "\\" "\\e" text "${text}")
    string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

function(describe_command out name)
    separate_arguments(words UNIX_COMMAND ${name})
    ask(help ${words} --help)
    if(NOT help MATCHES "^usage: vast ${name} ([^\n]*)\n([^\n]*)\n(.*)\n$")
        message(FATAL_ERROR "`vast ${name} --help` gives no usage and summary")
    endif()
    set(heading ".SS \"vast ${name} ${CMAKE_MATCH_1}\"\n${CMAKE_MATCH_2}")
    # One space parts an option from its value, and a flag has more than one after it.
    string(REGEX REPLACE "\n  ([^ ]+)  +" "\n.TP\n.B \\1\n\\\\&" options "${CMAKE_MATCH_3}")
    string(REGEX REPLACE "\n  ([^ ]+) ([^ ]+) +" "\n.TP\n.BI \\1 \" \\2\"\n\\\\&" options "${options}")
    set(${out} "${heading}${options}\n" PARENT_SCOPE)
endfunction()

ask(version --version)
string(STRIP "${version}" version)
ask(overview help)
string(REGEX MATCH "\nScenes: ([^\n]+)" scenes "${overview}")
string(REPLACE " " ", " scenes "${CMAKE_MATCH_1}")
string(REGEX MATCHALL "\n  [a-z]+( [a-z]+)?" names "${overview}")
list(TRANSFORM names STRIP)

set(commands "")
foreach(name ${names})
    describe_command(section ${name})
    string(APPEND commands "${section}")
endforeach()

file(READ ${CMAKE_CURRENT_LIST_DIR}/vast.1.in page)
string(CONFIGURE "${page}" page @ONLY)
# A plain hyphen may be set as a character that a shell does not take for one.
string(REPLACE "-" "\\-" page "${page}")
# An earlier install may have left it to root.
file(REMOVE ${OUTPUT})
file(WRITE ${OUTPUT} "${page}")
