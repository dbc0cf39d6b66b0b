// The server's program: its options, its loop, and which link is which player.
#include "glue/glue.h"
#include "net/messages.h"
#include "terminal/report.h"

#include <stdio.h>

static const char USAGE[] = "usage: coop_server [--save FILE] [--bind ADDRESS] [--port NUMBER]\n"
                            "                   [--save-every SECONDS] [--regrow SECONDS] [--timeout SECONDS]";

typedef struct options {
    const char *save, *bind;
    double port, save_every_s, regrow_s, timeout_s;
} options;

typedef struct guest {
    bool has_joined, was_refused;
    size_t who;
    vast_edit_receipt receipt; // The last that came.
} guest;

static game g = {.saved.clock.rate = TICK_RATE};
static guest guests[NET_MAX_LINKS];

static bool is_number(char **words, const char *name, double *number, double low, double high) {
    return strcmp(words[0], name) == 0 && words[1] && parse_numbers(words[1], number, 1, low, high);
}

static options read_options(char **words) {
    options o = {.save = "coop.vsave",
                 .bind = "127.0.0.1",
                 .port = 7717,
                 .save_every_s = 30,
                 .regrow_s = 120,
                 .timeout_s = NET_TIMEOUT_S};
    for (; words[0]; words += 2)
        if (words[1] && strcmp(words[0], "--save") == 0)
            o.save = words[1];
        else if (words[1] && strcmp(words[0], "--bind") == 0)
            o.bind = words[1];
        else if (!is_number(words, "--port", &o.port, 0, 65535) &&
                 !is_number(words, "--save-every", &o.save_every_s, 0.1, 1e9) &&
                 !is_number(words, "--regrow", &o.regrow_s, 0, 1e9) &&
                 !is_number(words, "--timeout", &o.timeout_s, 0.1, 1e9))
            quit(USAGE);
    return o;
}

// ---- Clients

static void welcome(size_t link, const char *name) {
    guest *from = &guests[link];
    const char *refusal = game_join(&g, name, &from->who);
    from->has_joined = !refusal;
    from->was_refused = refusal;
    if (refusal)
        send_text(link, refusal, "");
    else
        printf("%s joined\n", name);
}

static void part_with(guest *gone) {
    if (gone->has_joined) {
        game_leave(&g, gone->who);
        server_forget(gone->who);
        printf("%s left\n", g.saved.players[gone->who].name);
    }
    *gone = (guest){0};
}

static void obey(size_t who, const char *text) {
    const char *rest;
    vast_plant_id tree;
    if ((rest = after_verb(text, "fell")) && parse_tree(rest, &tree))
        game_fell(&g, who, &tree);
    else if (strcmp(text, "in") == 0)
        game_get_in(&g, who);
    else if (strcmp(text, "out") == 0)
        game_get_out(&g, who);
    else if (after_verb(text, "visit"))
        game_visit(&g, who, after_verb(text, "visit"));
}

static void take(const net_event *event) {
    guest *from = &guests[event->link];
    char text[TEXT_SIZE];
    if (event->kind != NET_PACKET)
        part_with(from);
    else if (from->has_joined && read_text(event, text))
        obey(from->who, text);
    else if (from->has_joined)
        read_controls(event, &g.controls[from->who], &from->receipt);
    else if (!from->was_refused && read_text(event, text) && after_verb(text, "join"))
        welcome(event->link, after_verb(text, "join"));
}

static void send_to_all(int64_t tick) {
    for (size_t link = 0; link < NET_MAX_LINKS; link++) {
        if (guests[link].has_joined && tick % (TICK_RATE / SEND_RATE) == 0)
            server_send(&g, guests[link].who, link, &guests[link].receipt);
        if (guests[link].has_joined && tick % (TICK_RATE / 5) == 0)
            send_roster(link, &g, guests[link].who);
    }
}

// ---- Whoever runs it

static void look(void) {
    printf("time %.4f\n", vast_fixed_to_double(vast_clock_time(&g.saved.clock)));
    for (size_t who = 0; who < g.saved.player_count; who++)
        printf("player %s %s logs %u\n", g.saved.players[who].name, g.is_here[who] ? "here" : "away",
               g.saved.players[who].logs);
    for (size_t i = 0; i < MAX_THINGS; i++) {
        vast_island_id island;
        if (vast_islands_get(vast_physics_islands(g.physics), g.bodies[i], NULL, &island) != VAST_OK)
            continue;
        report_thing(&g.saved.things[i], g.saved.players[i % MAX_PLAYERS].name);
        printf(" island %u\n", island.slot);
    }
    report_felled(g.land);
    puts("end");
}

static void answer(const char *line) {
    if (strcmp(line, "look") == 0)
        look();
    else if (*line && !(after_verb(line, "trees") && report_trees(g.land, after_verb(line, "trees"))))
        fputs("coop: the commands are `look` and `trees X Z RADIUS`\n", stderr);
}

// If it fails, the save is as it was, and the next may succeed.
static bool save(void) {
    const bool is_saved = server_save(&g);
    if (is_saved)
        printf("saved at %.4f\n", vast_fixed_to_double(vast_clock_time(&g.saved.clock)));
    else
        fprintf(stderr, "coop: %s\n", error.message);
    return is_saved;
}

int main(int count, char **words) {
    const options o = read_options(words + (count > 0));
    console_open();
    const uint16_t port = net_listen(o.bind, (uint16_t)o.port, o.timeout_s);
    g.regrow_s = o.regrow_s;
    server_open(&g, o.save);
    printf("listening on %s port %u\n", o.bind, port);

    vast_clock *clock = &g.saved.clock;
    for (double last_s = now_s(), saved_s = last_s; !is_told_to_stop();) {
        fflush(stdout);
        for (net_event event; net_next(&event, last_s + (1 - clock->alpha) / TICK_RATE);)
            take(&event);
        const double frame_s = now_s();
        must(vast_clock_advance(clock, frame_s - last_s, &error));
        last_s = frame_s;
        while (vast_clock_tick(clock)) {
            server_tick(&g);
            send_to_all(clock->tick);
        }
        const char *line = console_line();
        if (line)
            answer(line);
        if (frame_s - saved_s >= o.save_every_s) {
            save();
            saved_s = now_s();
        }
    }

    const bool is_saved = save();
    for (size_t link = 0; link < NET_MAX_LINKS; link++)
        part_with(&guests[link]);
    net_close();
    server_close(&g);
    return is_saved ? 0 : 1;
}
