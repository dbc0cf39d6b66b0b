// What a walker does to its look.
#ifndef VASTI_LOOK_H
#define VASTI_LOOK_H

#include <stdbool.h>
#include <vast/motion/look.h>

// Makes up and forward unit and square again, and gives them their defaults.
void vasti_look_mend(vast_look *look);
void vasti_look_carry(vast_look *look, vast_dquat turn);
bool vasti_look_finite(const vast_look *look);

#endif
