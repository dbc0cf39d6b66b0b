// The client's program: its options, its loop, and what keys and commands mean.
#include "glue/glue.h"
#include "terminal/map.h"
#include "terminal/report.h"

#include <stdio.h>
#include <unistd.h>

static const char USAGE[] = "usage: coop_client NAME [ADDRESS [PORT]]\n"
                            "A name has up to 15 letters, digits and underscores.";
static const char COMMANDS[] = "coop: the commands are `go DEGREES`, `hurry DEGREES`, `stop`, `fell [TREE]`, `in`, "
                               "`out`, `visit NAME`, `wait SECONDS`, `look` and `trees X Z RADIUS`\n";

static client c;
static const char *own_name;
static roster_packet roster;
static bool has_roster, has_map, is_done;
static controls wish;
static char notice[TEXT_SIZE] = "calling the server";

static void tell(const char *text) {
    snprintf(notice, sizeof notice, "%s", text);
    if (!has_map)
        fprintf(stderr, "coop: %s\n", text);
}

static void take(const net_event *event) {
    char text[TEXT_SIZE];
    if (event->kind == NET_OPENED) {
        send_text(0, "join", own_name);
    } else if (event->kind == NET_CLOSED) {
        if (has_roster)
            tell("lost the server, and calling it again");
        has_roster = false;
    } else if (read_text(event, text)) {
        tell(text);
    } else if (read_roster(event, &roster)) {
        has_roster = true;
    } else {
        client_receive(&c, event);
    }
}

// The player's walker, or the car that it drives. NULL until it has joined.
static const vast_wire_entity *self(void) {
    return has_roster && vast_edit_receiver_has_joined(c.edits) ? player_among(c.things, roster.you) : NULL;
}

// The tree falls here at once, and stands again if the server does not agree.
static void fell(const vast_plant_id *tree) {
    char id[TEXT_SIZE];
    format_tree(tree, id);
    vast_land_fell(c.land, tree, NULL, NULL);
    send_text(0, "fell", id);
}

static void fell_nearest(const vast_wire_entity *me) {
    vast_obstacle trunk;
    if (me->kind != VAST_WIRE_WALKER || vast_foliage_nearest(vast_land_foliage(c.land), thing_pos(me), AXE_M,
                                                             VAST_QUERY_SOLID, &trunk, NULL, NULL) != VAST_OK)
        return;
    const vast_plant_id tree = vast_land_identify(c.land, trunk.patch, trunk.id);
    fell(&tree);
}

// ---- In a terminal

// A terminal does not tell when a key is let go, so a player goes on until it is stopped. A key to one side turns it
// by 45°, which gives eight headings from four keys.
static void steer(double heading) {
    const double turn = remainder(heading - wish.heading, 2 * PI);
    if (wish.pace == PACE_STILL || fabs(turn) > 2)
        wish = (controls){heading, PACE_SLOW};
    else if (fabs(turn) < 0.1)
        wish.pace = PACE_FAST;
    else
        wish.heading += copysign(PI / 4, turn);
}

static void visit_next_friend(void) {
    static size_t other;
    for (size_t tries = 0; tries < MAX_PLAYERS; tries++) {
        other = (other + 1) % MAX_PLAYERS;
        if (other != roster.you && roster.is_here[other]) {
            send_text(0, "visit", roster.names[other]);
            return;
        }
    }
}

static void press(int key, const vast_wire_entity *me) {
    static const char COMPASS[] = "wdsa";
    const char *way = key ? strchr(COMPASS, key) : NULL;
    if (way)
        steer((double)(way - COMPASS) * PI / 2);
    if (key == ' ' || key == 'e' || key == 'g')
        wish.pace = PACE_STILL;
    if (key == 'f' && me)
        fell_nearest(me);
    if (key == 'e' && me)
        send_text(0, me->kind == VAST_WIRE_WALKER ? "in" : "out", "");
    if (key == 'g' && me)
        visit_next_friend();
    is_done |= key == 'q';
}

static void play(const vast_wire_entity *me) {
    char status[512];
    for (int key; (key = map_key()) != NO_BYTE;)
        press(key, me);
    is_done |= console_has_ended();
    if (!me) {
        map_draw(c.land, c.things, &roster, NULL, has_roster ? "joining" : notice);
        return;
    }
    const vast_dvec3 at = vast_pos_to_metres(thing_pos(me));
    int length =
        snprintf(status, sizeof status, "%.3f km east, %.3f km south, %.0f m up   Logs: %u   Here:", at.x / 1000,
                 at.z / 1000, at.y, roster_logs(&roster));
    for (size_t who = 0; who < MAX_PLAYERS; who++)
        if (roster.is_here[who])
            length += snprintf(status + length, sizeof status - (size_t)length, " %s", roster.names[who]);
    map_draw(c.land, c.things, &roster, thing_pos(me), status);
}

// ---- From a script

static void look(void) {
    printf("time %.4f\nplayer %s here logs %u\n", vast_fixed_to_double(c.seen.time), own_name, roster_logs(&roster));
    for (size_t i = 0; i < MAX_THINGS; i++)
        if (c.things[i] && (i >= CARS || c.things[i] == player_among(c.things, i))) {
            const char *owner = roster.names[i % MAX_PLAYERS];
            report_thing(c.things[i], *owner ? owner : "?");
            putchar('\n');
        }
    report_felled(c.land);
    puts("end");
}

// Returns how long to wait before the next.
static double obey(const char *line, const vast_wire_entity *me) {
    const char *go = after_verb(line, "go"), *hurry = after_verb(line, "hurry"), *wait = after_verb(line, "wait"),
               *axe = after_verb(line, "fell"), *trees = after_verb(line, "trees");
    double number;
    vast_plant_id tree;
    if (wait && parse_numbers(wait, &number, 1, 0, 1e9))
        return number;
    if ((go || hurry) && parse_numbers(go ? go : hurry, &number, 1, -360, 360))
        wish = (controls){number * PI / 180, go ? PACE_SLOW : PACE_FAST};
    else if (strcmp(line, "stop") == 0)
        wish.pace = PACE_STILL;
    else if (axe && !*axe)
        fell_nearest(me);
    else if (axe && parse_tree(axe, &tree))
        fell(&tree);
    else if (strcmp(line, "in") == 0 || strcmp(line, "out") == 0 || after_verb(line, "visit"))
        send_text(0, line, "");
    else if (strcmp(line, "look") == 0)
        look();
    else if (*line && !(trees && report_trees(c.land, trees)))
        fputs(COMMANDS, stderr);
    return 0;
}

// Commands wait until the player has joined.
static void follow_script(const vast_wire_entity *me) {
    static double resume_s;
    while (me && !is_done && now_s() >= resume_s) {
        const char *line = console_line();
        if (!line) {
            is_done = console_has_ended();
            break;
        }
        resume_s = now_s() + obey(line, me);
    }
    fflush(stdout);
}

int main(int count, char **words) {
    double port = 7717;
    if (count < 2 || count > 4 || !is_name(words[1]) || (count == 4 && !parse_numbers(words[3], &port, 1, 1, 65535)))
        quit(USAGE);
    own_name = words[1];
    console_open();
    net_dial(count > 2 ? words[2] : "127.0.0.1", (uint16_t)port);
    client_open(&c);
    has_map = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    if (has_map)
        map_open();

    for (double last_s = now_s(); !is_done && !is_told_to_stop();) {
        for (net_event event; net_next(&event, last_s + 1.0 / SEND_RATE);)
            take(&event);
        const double frame_s = now_s();
        client_update(&c, frame_s - last_s);
        last_s = frame_s;
        const vast_wire_entity *me = self();
        if (me)
            client_load(&c, thing_pos(me));
        if (has_map)
            play(me);
        else
            follow_script(me);
        send_controls(0, &wish, &c.receipt);
    }
    net_close();
    client_close(&c);
    return 0;
}
