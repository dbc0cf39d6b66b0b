// cli/commands/NAME.c defines NAME_command, and the build lists it.
#ifndef APP_CLI_COMMANDS_H
#define APP_CLI_COMMANDS_H

#include "cli/arguments.h"

typedef struct command {
    const char *name; // One or two words.
    int (*run)(const invocation *call);
    const char *summary;
} command;

// Runs the command that the arguments name, and gives the exit status.
int commands_dispatch(char **arguments);

#endif
