#include "platform/speaker.h"
#include "base/memory.h"

#include <SDL.h>

enum { PAIRS_A_CALL = 512 };

struct speaker {
    SDL_AudioDeviceID device;
    sound_source *source;
    void *user;
};

static void fill(void *user, Uint8 *stream, int size) {
    const speaker *s = user;
    s->source(s->user, (float *)stream, (size_t)size / (2 * sizeof(float)));
}

speaker *speaker_open(int samples_a_second, sound_source *source, void *user, vast_error *error) {
    speaker *s = allocate(1, sizeof *s);
    *s = (speaker){0, source, user};
    SDL_AudioSpec wanted = {.freq = samples_a_second,
                            .format = AUDIO_F32SYS,
                            .channels = 2,
                            .samples = PAIRS_A_CALL,
                            .callback = fill,
                            .userdata = s};
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
        s->device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (!s->device) {
        error_set(error, "%s", SDL_GetError());
        speaker_close(s);
        return NULL;
    }
    SDL_PauseAudioDevice(s->device, 0);
    return s;
}

void speaker_close(speaker *s) {
    if (!s)
        return;
    SDL_CloseAudioDevice(s->device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    free(s);
}
