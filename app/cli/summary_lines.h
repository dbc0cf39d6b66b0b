// Prints what world/export/summary.h gives, as lines for people.
#ifndef APP_CLI_SUMMARY_LINES_H
#define APP_CLI_SUMMARY_LINES_H

#include <jansson.h>

void print_world_summary(const json_t *all);
void print_save_summary(const json_t *save);

#endif
