// Telling the user of species that a command has added, since a slip in a name makes one too.
#ifndef APP_WORLD_IMPORT_NEW_SPECIES_H
#define APP_WORLD_IMPORT_NEW_SPECIES_H

#include "world/manifest/world.h"

// Names those after `known_species`, each with the older one that it nearly spells. A world's first are not news.
void new_species_report(const world *w);

#endif
