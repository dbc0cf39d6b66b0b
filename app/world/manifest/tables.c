// An entry of "tables" in world.json.
#include "world/manifest/fields.h"
#include "world/text.h"

bool table_from_json(world *w, json_t *entry, vast_error *error) {
    world_table table;
    const char *name = "";
    const field fields[] = {{"key", FIELD_KEY, &table.key, true}, {"name", FIELD_TEXT, &name, true}};
    TRY(fields_read(entry, fields, COUNT_OF(fields), error) && text_name(name, table.name, sizeof table.name, error));
    for (size_t i = 0; i < w->tables.count; i++)
        if (w->tables.items[i].key == table.key)
            return fail(error, "entry %zu has the same key", i + 1);
    PUSH(w->tables, table);
    return true;
}

json_t *table_to_json(const world_table *table) {
    return json_pack("{s:o, s:s}", "key", key_json(table->key), "name", table->name);
}
