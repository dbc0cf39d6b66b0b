#ifndef VASTI_PROP_CONTACTS_H
#define VASTI_PROP_CONTACTS_H

#include "foliage/search.h"

#include <vast/motion/probe.h>

// Adds the contacts of a prop whose shape is triangles.
void vasti_probe_prop(vast_probe *probe, const vasti_found *found);

#endif
