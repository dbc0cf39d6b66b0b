// The noise of riding: an engine, the wind, and the rush of passing through a gate.
#ifndef APP_SCENES_TUNNEL_SOUND_VEHICLE_H
#define APP_SCENES_TUNNEL_SOUND_VEHICLE_H

#include "scenes/tunnel/sound/signal.h"

typedef struct vehicle_sound {
    wavetable exhaust, sine;
    oscillator crank, whine, gusts[2];
    uint64_t noise;
    band_filter muffler, rasp, winds[2], hush[2];
    float speed_m_s, throttle; // As they are heard: eased.
    float rush, rush_heard;
} vehicle_sound;

void vehicle_sound_start(vehicle_sound *v);
void vehicle_sound_pass_gate(vehicle_sound *v);
// Writes the next block of each. `throttle` is from 0 to 1.
void vehicle_sound_play(vehicle_sound *v, float speed_m_s, float throttle, sound_block *engine, sound_block *wind);

#endif
