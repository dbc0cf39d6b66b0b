// A pack and a save, used as a game would use them.
#ifndef TEST_GAME_H
#define TEST_GAME_H

#include "support/test.h"

#include <vast/land/edits.h>
#include <vast/store.h>

enum { MOST_PLANTS = 4096 };

// Where the player starts: 0_-1.
extern const vast_cell_key home_cell;

typedef struct game {
    vast_pack *pack;
    vast_save *save;
    vast_land *land;
    vast_loader *loader;
    const vast_patch *patch; // Of the home cell.
} game;

typedef struct id_list {
    uint64_t items[MOST_PLANTS];
    size_t count;
} id_list;

game game_start(const char *pack, const char *save);
void game_stop(game *g);
// Loads and unloads all that this calls for.
void game_walk_to(game *g, double x, double z);
// The plants of the home cell.
id_list game_standing(const game *g);
bool ids_have(const id_list *list, uint64_t id);

#endif
