#include "world/manifest/materials.h"

#include <ctype.h>
#include <string.h>

static const struct {
    const char *words;
    material_guess guess;
} kinds[] = {{"grass grassland meadow lawn pasture field turf", {{86, 112, 52}, 1}},
             {"forest wood woodland litter leaves needles", {{78, 70, 44}, 0.5}},
             {"moss marsh swamp bog", {{72, 92, 46}, 0.6}},
             {"heath moor tundra steppe scrub", {{122, 114, 72}, 0.6}},
             {"ground soil earth", {{98, 84, 58}, 1}},
             {"dirt track trail path", {{122, 98, 70}, 0}},
             {"mud", {{84, 66, 48}, 0}},
             {"clay brick", {{156, 98, 70}, 0}},
             {"sand beach dune desert shore", {{198, 178, 134}, 0}},
             {"gravel scree shingle pebble talus", {{142, 136, 126}, 0}},
             {"rock stone cliff crag granite boulder", {{122, 117, 110}, 0}},
             {"cobble cobblestone paving pavement concrete", {{152, 148, 142}, 0}},
             {"road street asphalt tarmac runway", {{72, 72, 74}, 0}},
             {"ash lava basalt", {{54, 50, 50}, 0}},
             {"snow salt", {{236, 239, 244}, 0}},
             {"ice glacier", {{192, 216, 230}, 0}}};

// It may have an s after it.
static bool is_among(const char *word, size_t length, const char *words) {
    for (size_t size; *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        if ((length == size || (length == size + 1 && tolower((unsigned char)word[size]) == 's')) &&
            strncasecmp(word, words, size) == 0)
            return true;
    }
    return false;
}

// The first word that is known gives the colour, as in "dirt road", and any of them can keep grass off.
material_guess material_guess_from(const char *name) {
    uint64_t hash = vast_hash(0, name, strlen(name));
    material_guess guess = {
        {(uint8_t)(80 + hash % 96), (uint8_t)(72 + (hash >> 16) % 88), (uint8_t)(48 + (hash >> 32) % 80)}, 0};
    bool known = false;
    for (size_t length; *name; name += length ? length : 1) {
        for (length = 0; isalpha((unsigned char)name[length]);)
            length++;
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            if (!is_among(name, length, kinds[i].words))
                continue;
            if (!known)
                guess = kinds[i].guess;
            if (kinds[i].guess.grass_share < guess.grass_share)
                guess.grass_share = kinds[i].guess.grass_share;
            known = true;
        }
    }
    return guess;
}
