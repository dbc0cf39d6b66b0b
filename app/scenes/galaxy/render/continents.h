#ifndef APP_SCENES_GALAXY_RENDER_CONTINENTS_H
#define APP_SCENES_GALAXY_RENDER_CONTINENTS_H

#include "gpu/texture.h"

// A rough chart of the Earth by longitude and latitude, with land in red and desert in green. Noise gives it coasts.
gpu_texture *continents_texture(void);

#endif
