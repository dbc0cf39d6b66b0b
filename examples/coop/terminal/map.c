#include "terminal/map.h"
#include "terminal/console.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

// A character is 1 m wide and 2 m tall.
enum { MOST_COLUMNS = 200, MOST_ROWS = 80, MOST_TREES = 2048 };
// Of the terminal's 256.
enum { TREE_COLOUR = 16, LAMP_COLOUR = 231, PLAYER_COLOUR = 226, OWN_CAR_COLOUR = 27, FRIEND_CAR_COLOUR = 160 };

static const char HELP[] = "WASD: go, again to hurry  Space: stop  F: fell  E: car  G: go to friend  Q: quit";

typedef struct square {
    char letter;
    uint8_t ink, paper;
} square;

typedef struct picture {
    int columns, rows;
    vast_pos corner; // The middle of its first square.
    square squares[MOST_ROWS][MOST_COLUMNS];
} picture;

static struct termios before;

static void give_back(void) {
    fputs("\033[0m\033[?25h\033[?1049l", stdout);
    fflush(stdout);
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &before);
}

void map_open(void) {
    static char buffer[1 << 16];
    tcgetattr(STDIN_FILENO, &before);
    struct termios keys = before;
    keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    keys.c_cc[VMIN] = 1;
    keys.c_cc[VSUSP] = _POSIX_VDISABLE;
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &keys);
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    fputs("\033[?1049h\033[?25l", stdout);
    atexit(give_back);
}

int map_key(void) {
    int key = console_byte();
    if (key != '\033')
        return key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key;
    console_byte();
    key = console_byte();
    return key >= 'A' && key <= 'D' ? "wsda"[key - 'A'] : NO_BYTE;
}

static square *square_at(picture *p, const vast_pos *pos, vast_dvec3 offset_m) {
    static square outside;
    const vast_dvec3 at = vast_dvec3_along(vast_pos_diff(pos, &p->corner), offset_m, 1);
    const double column = round(at.x), row = round(at.z / 2);
    return column >= 0 && column < p->columns && row >= 0 && row < p->rows ? &p->squares[(int)row][(int)column]
                                                                           : &outside;
}

// Bands of green, a metre of height each, show the hills as contours do.
static void draw_ground(picture *p, const vast_land *land) {
    static const uint8_t GREENS[] = {64, 70, 71, 107, 71, 70};
    for (int row = 0; row < p->rows; row++)
        for (int column = 0; column < p->columns; column++) {
            vast_pos pos;
            vast_ground ground;
            p->squares[row][column] = (square){' ', TREE_COLOUR, TREE_COLOUR};
            if (vast_pos_add(&p->corner, &(vast_dvec3){column, 0, 2 * row}, &pos) == VAST_OK &&
                vast_terrain_ground(vast_land_terrain(land), &pos, &ground) == VAST_OK)
                p->squares[row][column].paper = GREENS[(size_t)ground.height_m % sizeof GREENS];
        }
}

static void draw_trees(picture *p, const vast_land *land, const vast_pos *centre) {
    static vast_obstacle trunks[MOST_TREES];
    const vast_volume box = {.pos = *centre, .rotation.w = 1, .half_m = {p->columns / 2.0 + 1, 100, p->rows + 2}};
    size_t count;
    must(vast_foliage_obstacles(vast_land_foliage(land), &box, VAST_QUERY_SOLID, trunks, MOST_TREES, &count, &error));
    for (size_t i = 0; i < count && i < MOST_TREES; i++) {
        square *s = square_at(p, &trunks[i].volume.pos, (vast_dvec3){0});
        *s = (square){'^', TREE_COLOUR, s->paper};
    }
}

// A block of colour, with lamps at its front.
static void draw_car(picture *p, const vast_body *car, bool is_own) {
    for (int along = -3; along <= 3; along++)
        for (int across = -1; across <= 1; across++) {
            const vast_dvec3 part = vast_dquat_rotate(car->rotation, (vast_dvec3){across * 0.5, 0, along * -0.5});
            *square_at(p, &car->pos, part) =
                (square){along == 3 ? '"' : ' ', LAMP_COLOUR, is_own ? OWN_CAR_COLOUR : FRIEND_CAR_COLOUR};
        }
}

static void draw_player(picture *p, const vast_wire_entity *thing, const char *name) {
    *square_at(p, thing_pos(thing), (vast_dvec3){0}) = (square){*(*name ? name : "?"), PLAYER_COLOUR, TREE_COLOUR};
}

static void print(const picture *p) {
    for (int row = 0; row < p->rows; row++) {
        const square *line = p->squares[row];
        for (const square *s = line; s < line + p->columns; s++) {
            if (s == line || s->ink != s[-1].ink || s->paper != s[-1].paper)
                printf("\033[1;38;5;%d;48;5;%dm", s->ink, s->paper);
            putchar(s->letter);
        }
        fputs("\033[0m\r\n", stdout);
    }
}

void map_draw(const vast_land *land, const vast_wire_entity *const *things, const roster_packet *roster,
              const vast_pos *centre, const char *status) {
    static picture p;
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row < 3 || size.ws_col < 2)
        size = (struct winsize){.ws_row = 24, .ws_col = 80};
    p.columns = size.ws_col < MOST_COLUMNS ? size.ws_col : MOST_COLUMNS;
    p.rows = size.ws_row - 2 < MOST_ROWS ? size.ws_row - 2 : MOST_ROWS;
    printf("\033[H\033[K%.*s\r\n", p.columns, status);
    if (centre) {
        // Squares are fixed to the land, so that trees do not shimmer as the map moves.
        const vast_dvec3 at = vast_pos_to_metres(centre), corner = {round(at.x) - floor(p.columns / 2.0), 0,
                                                                    2 * (round(at.z / 2) - floor(p.rows / 2.0))};
        must(vast_pos_from_metres(&corner, &p.corner));
        draw_ground(&p, land);
        for (size_t who = 0; who < MAX_PLAYERS; who++)
            if (things[CARS + who])
                draw_car(&p, &things[CARS + who]->body, who == roster->you);
        draw_trees(&p, land, centre);
        for (size_t who = 0; who < MAX_PLAYERS; who++)
            if (player_among(things, who))
                draw_player(&p, player_among(things, who), who == roster->you ? "@" : roster->names[who]);
        print(&p);
    }
    printf("\033[J%.*s", p.columns, HELP);
    fflush(stdout);
}
