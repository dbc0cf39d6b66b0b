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
    *input = (controls){.aspect = input->aspect};
}

void menu_draw(const scene_menu *m, hud *h, const render_target *target) {
    if (!m->open)
        return;
    char text[1024] = "";
    FILE *lines = memory_granted(fmemopen(text, sizeof text - 1, "w"));
    for (size_t i = 0; m->kinds[i]; i++)
        fprintf(lines, "`%c %zu` %s\n", i == m->line ? '>' : ' ', i + 1, m->kinds[i]->name);
    fclose(lines);
    hud_panel(h, target, HUD_TOP_RIGHT, text);
}
