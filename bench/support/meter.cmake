# cmake -DNM=… -DOBJCOPY=… -DLIBRARY=libvast.a -DAPP=libvast_app.a -P meter.cmake
# Writes metered_app.a, a copy of the program whose calls into the library go through the stubs of metered.inc.
execute_process(COMMAND ${NM} --defined-only --extern-only ${LIBRARY} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "vast_[a-z0-9_]+\n" names "${symbols}")
string(REGEX REPLACE "([a-z0-9_]+)\n;?" "\\1 metered_\\1\n" renames "${names}")
string(REGEX REPLACE "([a-z0-9_]+)\n;?" "METER(\\1)\n" stubs "${names}")
file(WRITE renames.txt "${renames}")
file(WRITE metered.inc "${stubs}")
execute_process(COMMAND ${OBJCOPY} --redefine-syms=renames.txt ${APP} metered_app.a COMMAND_ERROR_IS_FATAL ANY)
