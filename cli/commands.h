#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/arguments.h"

extern const struct command run_command;
extern const struct command compare_command;
extern const struct command suite_command;
extern const struct command doctor_command;
extern const struct command grind_command;
extern const struct command devices_command;
extern const struct command list_command;
extern const struct command show_command;

#endif
