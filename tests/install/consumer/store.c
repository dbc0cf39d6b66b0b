#include <string.h>
#include <vast/store.h>

int main(void) {
    const vast_file score = {"score", "42", 2};
    vast_file found;
    vast_save *save;
    if (vast_save_open(NULL, "game.vsave", 1, &save, NULL))
        return 1;
    int kept = !vast_save_commit(save, NULL, &score, 1, NULL) && !vast_save_get(save, "score", &found, NULL) &&
               strcmp((const char *)found.bytes, "42") == 0;
    vast_save_close(save);
    return kept ? 0 : 1;
}
