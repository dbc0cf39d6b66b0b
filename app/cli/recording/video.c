#include "cli/recording/video.h"
#include "base/files.h"
#include "base/number.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Players want even sides, and take untagged colours for one standard or another by the picture's size.
#define FOR_PLAYERS                                                                                                    \
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 "                 \
    "-color_primaries bt709 -color_trc iec61966-2-1 "
#define H264 FOR_PLAYERS "-c:v libx264 -crf 18 -c:a aac -b:a 192k "

// Each frame has a palette of its own. One for them all would keep every frame in memory until the last had been seen.
#define GIF "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1 -f gif"
// A GIF counts in hundredths of a second, and browsers show a frame of under two for ten.
#define GIF_MOST_FPS 50

struct video_format {
    const char *ending, *options;
    bool silent;
    double most_fps;
};

static const video_format formats[] = {
    {".mp4", H264 "-movflags +faststart -f mp4", false, INFINITY},
    {".mov", H264 "-f mov", false, INFINITY},
    {".mkv", H264 "-f matroska", false, INFINITY},
    {".webm", FOR_PLAYERS "-c:v libvpx-vp9 -crf 26 -b:v 0 -cpu-used 4 -c:a libopus -f webm", false, INFINITY},
    {".gif", GIF, true, GIF_MOST_FPS},
};

const video_format *video_format_of(const char *name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (path_ends_in(name, formats[i].ending))
            return &formats[i];
    return NULL;
}

bool video_format_has_sound(const video_format *format) {
    return !format->silent;
}

double video_format_most_fps(const video_format *format) {
    return format->most_fps;
}

// Gives an `errno`.
static int spawn_encoder(video *v, const video_desc *desc, int frames) {
    path words = path_format("ffmpeg -loglevel error -y -f rawvideo -pixel_format rgb24 -video_size %dx%d "
                             "-framerate %s -i pipe:0 %s %s",
                             desc->width, desc->height, number_format(desc->fps).text,
                             desc->sound ? "-f wav -i pipe:3" : "", desc->format->options);
    // Without the prefix, ffmpeg takes -x.mp4 for an option and tcp:x.mp4 for an address.
    path file = path_format("file:%s", desc->file);
    ARRAY(char *) arguments = {0};
    char *rest;
    for (char *word = strtok_r(words.text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        PUSH(arguments, word);
    PUSH(arguments, file.text);
    PUSH(arguments, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, frames, STDIN_FILENO);
    if (desc->sound)
        posix_spawn_file_actions_adddup2(&actions, fileno(desc->sound), 3);
    int failure = posix_spawnp(&v->encoder, "ffmpeg", &actions, NULL, arguments.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(arguments.items);
    return failure;
}

bool video_start(video *v, const video_desc *desc, vast_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return fail_on_file(error, "the pipe to ffmpeg");
    int failure = spawn_encoder(v, desc, ends[0]);
    close(ends[0]);
    if (failure) {
        close(ends[1]);
        return fail(error, "video needs ffmpeg, which did not start: %s", strerror(failure));
    }
    // An encoder that gives up must end in a message, and not in a signal.
    signal(SIGPIPE, SIG_IGN);
    v->frames = memory_granted(fdopen(ends[1], "wb"));
    v->frame_bytes = 3 * (size_t)desc->width * (size_t)desc->height;
    return true;
}

bool video_add(video *v, const uint8_t *pixels, vast_error *error) {
    return fwrite(pixels, v->frame_bytes, 1, v->frames) == 1 || fail(error, "ffmpeg stopped taking frames");
}

bool video_finish(video *v, vast_error *error) {
    bool sent = fclose(v->frames) == 0;
    int status;
    return (waitpid(v->encoder, &status, 0) > 0 && status == 0 && sent) ||
           fail(error, "ffmpeg could not encode the video");
}
