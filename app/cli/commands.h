// Each command returns the program's exit status.
#ifndef APP_COMMANDS_H
#define APP_COMMANDS_H

#include "cli/arguments.h"

typedef int command(const invocation *call);

command command_play, command_shot, command_sim;
command command_import_terrain, command_import_plants, command_import_model, command_scatter, command_bake;
command command_info, command_height;

// `arguments` start after the program's name, and end in NULL.
int commands_dispatch(char **arguments);

#endif
