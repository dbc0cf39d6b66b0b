/// libvast_store: packs and saves, each one SQLite file.
#ifndef VAST_STORE_H
#define VAST_STORE_H

#include <vast/store/model.h>
#include <vast/store/pack.h>
#include <vast/store/save.h>
#include <vast/store/writer.h>

#endif
