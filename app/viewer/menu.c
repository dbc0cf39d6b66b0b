#include "viewer/menu.h"
#include "base/memory.h"

void menu_react(scene_menu *m, controls *input) {
    m->open ^= input->pressed['m'] || input->pressed[KEY_PAD_BACK];
    if (!m->open)
        return;
    size_t count = 0;
    for (; m->kinds[count]; count++)
        if (input->pressed['1' + count])
            m->chosen = m->kinds[count];
    m->line += input->pressed[KEY_DOWN] && m->line + 1 < count;
    m->line -= input->pressed[KEY_UP] && m->line > 0;
    if (input->pressed['\r'] || input->pressed[KEY_PAD_A])
        m->chosen = m->kinds[m->line];
    *input = (controls){
        .pointer_x = input->pointer_x, .pointer_y = input->pointer_y, .aspect = input->aspect, .screen = input->screen};
}

void menu_write(const scene_menu *m, char *text, size_t size) {
    FILE *lines = memory_granted(fmemopen(text, size, "w"));
    for (size_t i = 0; m->kinds[i]; i++)
        fprintf(lines, "`%c %zu` %s\n", i == m->line ? '>' : ' ', i + 1, m->kinds[i]->name);
    fclose(lines);
}

touch_scheme menu_touch_scheme(const scene_menu *m, const scene_kind *playing) {
    touch_scheme scheme = {.bar = {{.label = "close", .key = 'm', .common = true}}, .sheet_key = 'm'};
    for (int i = 0; i < SCENE_SHEET_BUTTONS && m->kinds[i]; i++)
        scheme.sheet[i] = (touch_button){
            .label = m->kinds[i]->name, .key = '1' + i, .lit = m->kinds[i] == playing, .closes = true, .common = true};
    return scheme;
}
