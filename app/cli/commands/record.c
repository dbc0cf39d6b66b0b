#include "base/atomic_file.h"
#include "cli/commands.h"
#include "cli/recording/video.h"
#include "cli/recording/wave.h"
#include "cli/viewing.h"
#include "viewer/offscreen.h"

#include <signal.h>
#include <unistd.h>

enum { PAIRS_A_TICK = SAMPLES_A_SECOND / TICKS_A_SECOND };

typedef struct recording {
    viewing viewing;
    double seconds;
    const char *file;
    const video_format *format; // NULL: sound alone.
    atomic_file draft;
    json_t *figures;
} recording;

static bool read_output(const char *text, void *out, vast_error *error) {
    recording *job = out;
    job->file = text;
    job->format = video_format_of(text);
    return job->format || path_ends_in(text, ".wav") || fail(error, "the name must end in .wav, " VIDEO_ENDINGS);
}

static bool read_duration(const char *text, void *out, vast_error *error) {
    return read_positive(text, out, error) && read_seconds(text, out, error);
}

// A tick's worth at a time, so that the sound does not depend on the frame rate.
static bool write_sound(const recording *job, viewer *v, FILE *file, vast_error *error) {
    uint64_t total = (uint64_t)llround(job->seconds * SAMPLES_A_SECOND);
    if (total > WAVE_MOST_PAIRS)
        return fail(error, "a .wav holds at most %u seconds of sound", WAVE_MOST_PAIRS / SAMPLES_A_SECOND);
    TRY(viewer_run_until(v, job->viewing.time_s, viewer_fps(v, job->viewing.fps), FRAME_SKIP, error));
    wave_start(file, SAMPLES_A_SECOND, (uint32_t)total);
    for (uint64_t done = 0; done < total && !ferror(file); done += PAIRS_A_TICK) {
        float samples[2 * PAIRS_A_TICK] = {0};
        if (v->kind->sound) {
            TRY(viewer_frame(v, job->viewing.time_s + (double)done / SAMPLES_A_SECOND, NULL, FRAME_SKIP, error));
            v->kind->sound(v->scene, samples, PAIRS_A_TICK);
        }
        wave_add(file, samples, total - done < PAIRS_A_TICK ? total - done : PAIRS_A_TICK);
    }
    return true;
}

static bool record_sound(recording *job, FILE *file, vast_error *error) {
    // Starting settles the quality, which the picture must be free to choose for itself.
    viewing v = job->viewing;
    viewer r;
    bool ok = viewing_start(&v, false, &r, error) && write_sound(job, &r, file, error);
    if (ok && !r.kind->sound)
        notice("%s makes no sound, so this is silence", v.scene.target);
    ok = ok && (job->format || viewing_report(&v, &r, json_incref(job->figures), v.as_json, error));
    viewer_stop(&r);
    return ok;
}

static bool write_frames(recording *job, viewer *r, video *out, double fps, vast_error *error) {
    const viewing *v = &job->viewing;
    json_int_t count = (json_int_t)fmax(round(job->seconds * fps), 1);
    json_object_set_new(job->figures, "frames", json_integer(count));
    TRY(viewer_run_until(r, v->time_s, fps, FRAME_SKIP, error));
    for (json_int_t i = 0; i < count; i++) {
        TRY(!i || viewer_frame(r, v->time_s + (double)i / fps, NULL, FRAME_WAIT, error));
        TRY(viewer_draw(r, v->size[0], v->size[1], !v->no_hud, error));
        uint8_t *pixels = render_target_read(&r->target);
        bool taken = video_add(out, pixels, error);
        free(pixels);
        TRY(taken);
        if (isatty(STDERR_FILENO))
            fprintf(stderr, "frame %lld of %lld%c", i + 1, count, i + 1 < count ? '\r' : '\n');
    }
    return true;
}

static bool encode(recording *job, viewer *r, FILE *sound, vast_error *error) {
    const viewing *v = &job->viewing;
    double fps = fmin(viewer_fps(r, v->fps), video_format_most_fps(job->format));
    if (fps < v->fps)
        notice("browsers play no faster than %g frames a second in this format, so that is its rate", fps);
    video_desc desc = {job->draft.name.text, job->format, v->size[0], v->size[1], fps, sound};
    video out;
    TRY(video_start(&out, &desc, error));
    bool written = write_frames(job, r, &out, desc.fps, error);
    return video_finish(&out, written ? error : &(vast_error){0}) && written;
}

// A run repeats exactly, so the sound is made first by a run of its own. Two live pipes could block each other.
static bool encode_with_sound(recording *job, viewer *v, vast_error *error) {
    FILE *sound = tmpfile();
    if (!sound)
        return fail_on_file(error, "a temporary file");
    bool ok = record_sound(job, sound, error) &&
              ((fseek(sound, 0, SEEK_SET) == 0 && !ferror(sound)) || fail_on_file(error, "a temporary file")) &&
              encode(job, v, sound, error);
    fclose(sound);
    return ok;
}

static bool record_video(recording *job, vast_error *error) {
    headless *context;
    TRY(offscreen_open(&context, error));
    viewer v;
    bool ok = viewing_start(&job->viewing, true, &v, error) &&
              (v.kind->sound && video_format_has_sound(job->format) ? encode_with_sound(job, &v, error)
                                                                    : encode(job, &v, NULL, error)) &&
              viewing_report(&job->viewing, &v, json_incref(job->figures), job->viewing.as_json, error);
    viewer_stop(&v);
    offscreen_close(context);
    return ok;
}

static const char *unfinished;

// A recording takes long enough to be interrupted, and must then leave nothing behind.
static void give_up(int number) {
    unlink(unfinished);
    signal(number, SIG_DFL);
    raise(number);
}

static void on_interruption(void (*handler)(int)) {
    const int numbers[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (signal(numbers[i], handler) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
}

static bool record(recording *job, vast_error *error) {
    TRY(atomic_file_open(&job->draft, job->file, error));
    unfinished = job->draft.name.text;
    on_interruption(give_up);
    bool made = job->format ? record_video(job, error) : record_sound(job, job->draft.out, error);
    on_interruption(SIG_DFL);
    TRY(atomic_file_finish(&job->draft, made, error));
    notice("wrote %s", job->file);
    return true;
}

static int run_record(const invocation *call) {
    recording job;
    const option own[] = {{"--seconds", "N", read_duration, &job.seconds, "how long to record", true},
                          {"-o", "F", read_output, &job, "sound as .wav, or video as " VIDEO_ENDINGS, true}};
    viewing_read(&job.viewing, call, true, own, COUNT_OF(own));
    job.figures = json_object();
    vast_error error;
    bool ok = record(&job, &error);
    json_decref(job.figures);
    return command_outcome(ok, &error);
}

const command record_command = {"record", run_record, "Records the autopilot as sound or video, with no window."};
