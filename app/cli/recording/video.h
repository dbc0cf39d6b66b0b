// Frames and their sound, encoded by ffmpeg. No shell is involved.
#ifndef APP_CLI_RECORDING_VIDEO_H
#define APP_CLI_RECORDING_VIDEO_H

#include "base/error.h"

#include <stdio.h>
#include <sys/types.h>

#define VIDEO_ENDINGS ".mp4, .mov, .mkv, .webm or .gif"

typedef struct video_format video_format;

typedef struct video_desc {
    const char *file; // Always a plain file's name, whatever it looks like.
    const video_format *format;
    int width, height;
    double fps;
    FILE *sound; // A .wav, wound back to its start. May be NULL.
} video_desc;

typedef struct video {
    pid_t encoder;
    FILE *frames;
    size_t frame_bytes;
} video;

// By the name's ending. NULL if that is none of VIDEO_ENDINGS.
const video_format *video_format_of(const char *name);
bool video_format_has_sound(const video_format *format);
// Any faster, and players would not keep its time.
double video_format_most_fps(const video_format *format);

bool video_start(video *v, const video_desc *desc, vast_error *error);
// RGB, top row first.
bool video_add(video *v, const uint8_t *pixels, vast_error *error);
// Waits for the encoder. Call it once after every start that succeeded.
bool video_finish(video *v, vast_error *error);

#endif
