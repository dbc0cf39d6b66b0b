#include "scenes/tunnel/sound/reverb.h"
#include "scenes/tunnel/sound/soundtrack.h"
#include "scenes/tunnel/sound/synth.h"
#include "scenes/tunnel/sound/vehicle.h"
#include "support/test.h"

enum { RATE = SAMPLES_A_SECOND, DAY_S = 86400, ALL_KEYS = (1 << SOUNDTRACK_KEYS) - 1 };

// The amplitude at one frequency of every `stride`th sample, through a smooth window.
static double strength_at(const float *samples, size_t count, size_t stride, double hertz) {
    double turn_x = cos(2 * M_PI * hertz / RATE), turn_y = sin(2 * M_PI * hertz / RATE), x = 1, y = 0, sum_x = 0,
           sum_y = 0;
    for (size_t i = 0; i < count; i++) {
        double t = (double)i / count, windowed = samples[i * stride] * 30 * t * t * (1 - t) * (1 - t),
               next_x = x * turn_x - y * turn_y;
        sum_x += windowed * x;
        sum_y += windowed * y;
        y = x * turn_y + y * turn_x;
        x = next_x;
    }
    return 2 * hypot(sum_x, sum_y) / count;
}

static double loudness(const float *samples, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += samples[i] * samples[i];
    return sqrt(sum / count);
}

static soundtrack *start(uint64_t seed, sound_cues cues) {
    soundtrack *s = soundtrack_create(seed);
    soundtrack_cue(s, &cues);
    return s;
}

static float heard[2][2 * 4 * RATE];

TEST(an_oscillator_at_440_hz_makes_440_cycles_in_the_last_second_of_an_hour) {
    static wavetable sine;
    wavetable_fill(&sine, &(float){1}, 1);
    oscillator o = {0, oscillator_step(440)};
    for (int i = 0; i < 3599 * RATE; i++)
        oscillator_next(&o, &sine);
    int cycles = 0;
    float before = oscillator_next(&o, &sine);
    for (int i = 0; i < RATE; i++) {
        float now = oscillator_next(&o, &sine);
        cycles += before < 0 && now >= 0;
        before = now;
    }
    assert_int_equal(cycles, 440);
}

TEST(the_synthesizer_plays_a_chord_and_lets_go_of_one_note) {
    static synth s;
    synth_start(&s);
    const int pitches[] = {69, 73, 76};
    const double hertz[] = {440, 554.37, 659.26};
    for (size_t i = 0; i < COUNT(pitches); i++)
        synth_strike(&s, (note){INSTRUMENT_KEYS, pitches[i], 0.2f, 0});
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 3 * RATE; i += BLOCK_PAIRS) {
            sound_block block = {0};
            synth_play(&s, &block);
            memcpy(&heard[0][i], block.sides[0], sizeof block.sides[0]);
        }
        for (size_t i = 0; i < COUNT(pitches); i++) {
            double strength = strength_at(heard[0] + 5 * RATE / 2, RATE / 2, 1, hertz[i]);
            assert_true(round && i == 1 ? strength < 1e-4 : strength > 0.05);
        }
        synth_release(&s, INSTRUMENT_KEYS, 73);
    }
}

TEST(the_music_is_in_tune_a_day_and_a_year_on) {
    const double times_s[] = {0, DAY_S, 365.0 * DAY_S};
    for (size_t i = 0; i < COUNT(times_s); i++) {
        soundtrack *s = start(i, (sound_cues){.time_s = times_s[i]});
        soundtrack_play(s, heard[0], 3 * RATE);
        // Summed over the octave of the chords: on the semitones, and a fifth of one either side.
        double sums[3] = {0};
        for (int pitch = 55; pitch < 67; pitch++)
            for (int side = 0; side < 3; side++)
                sums[side] +=
                    strength_at(heard[0] + 2 * RATE, 2 * RATE, 2, 440 * exp2((pitch - 69 + 0.2 * (side - 1)) / 12));
        assert_true(sums[1] > 0.03 && sums[1] > 5 * sums[0] && sums[1] > 5 * sums[2]);
        free(s);
    }
}

TEST(the_music_follows_the_seed_and_the_time_and_not_the_size_of_the_buffer) {
    soundtrack *whole = start(1, (sound_cues){.speed_m_s = 100}), *bits = start(1, (sound_cues){.speed_m_s = 100});
    soundtrack_play(whole, heard[0], RATE);
    for (size_t done = 0, size; done < RATE; done += size)
        soundtrack_play(bits, heard[1] + 2 * done, size = 1 + random_bits() % 700);
    assert_memory_equal(heard[0], heard[1], 2 * RATE * sizeof(float));
    for (int i = 0; i < 2; i++) {
        soundtrack *other = start(1 + i, (sound_cues){i ? 0 : 600, .speed_m_s = 100});
        soundtrack_play(other, heard[1], RATE);
        assert_memory_not_equal(heard[0], heard[1], 2 * RATE * sizeof(float));
        free(other);
    }
    free(whole);
    free(bits);
}

// A jump of h shows as 3h in the fourth difference, a tone of a few kHz hardly at all, and hiss evenly throughout.
// So this is the height of the worst jump that stands out from the hiss.
static double worst_click(const float *pairs, size_t count) {
    double most = 0, sum = 0;
    for (const float *p = pairs + 8; p < pairs + 2 * count; p++) {
        double jump = (p[0] - 4.0 * p[-2] + 6.0 * p[-4] - 4.0 * p[-6] + p[-8]) / 3;
        most = fmax(most, fabs(jump));
        sum += jump * jump;
    }
    return most - 6 * sqrt(sum / (2 * count));
}

TEST(nothing_clips_or_clicks_however_it_is_played) {
    for (int hammered = 0; hammered < 2; hammered++) {
        soundtrack *s = start(3, (sound_cues){.time_s = DAY_S - 2});
        double peak = 0, step = 0;
        float pairs[2 * (4 + 2000)] = {0};
        for (uint32_t frame = 0; frame < 24 * 12; frame++) {
            uint32_t keys = hammered ? ALL_KEYS : frame % 5 ? 0 : 1u << random_bits() % 10;
            soundtrack_cue(
                s, &(sound_cues){DAY_S - 2, frame & 32 ? 170 : 0, frame & 8 ? 1 : 0, frame & 64 ? 0 : 1, frame / 20});
            soundtrack_press(s, keys, keys);
            memmove(pairs, pairs + 2 * 2000, 8 * sizeof(float));
            soundtrack_play(s, pairs + 8, 2000);
            step = fmax(step, worst_click(pairs, 4 + 2000));
            for (size_t i = 0; i < COUNT(pairs); i++)
                peak = fmax(peak, fabsf(pairs[i]));
        }
        assert_true(peak > 0.3 && peak < 0.901);
        assert_near(step, 0, 0.002);
        pairs[1000] += 0.05f;
        assert_true(worst_click(pairs, 4 + 2000) > 0.002);
        free(s);
    }
}

TEST(the_engine_rises_and_the_wind_grows_with_speed) {
    static vehicle_sound v;
    double winds[2], pitches[2];
    for (int fast = 0; fast < 2; fast++) {
        vehicle_sound_start(&v);
        for (int i = 0; i < RATE; i += BLOCK_PAIRS) {
            sound_block engine, wind;
            vehicle_sound_play(&v, fast ? 150 : 50, 0.5f, &engine, &wind);
            memcpy(&heard[0][i], engine.sides[0], sizeof engine.sides[0]);
            memcpy(&heard[1][i], wind.sides[0], sizeof wind.sides[0]);
        }
        winds[fast] = loudness(heard[1] + RATE / 2, RATE / 2);
        double strongest = 0;
        for (int hertz = 20; hertz < 300; hertz += 2) {
            double strength = strength_at(heard[0] + 3 * RATE / 4, RATE / 4, 1, hertz);
            pitches[fast] = strength > strongest ? hertz : pitches[fast];
            strongest = fmax(strongest, strength);
        }
    }
    assert_true(pitches[1] > 1.8 * pitches[0] && winds[1] > 5 * winds[0]);
}

TEST(the_reverb_falls_by_60_db_in_the_time_that_it_is_given) {
    for (int decay_s = 1; decay_s <= 4; decay_s *= 4) {
        static reverb r;
        r = (reverb){0};
        for (int i = 0; i < 3 * RATE; i += BLOCK_PAIRS) {
            sound_block in = {0}, out = {0};
            for (int j = 0; j < BLOCK_PAIRS && i < 480; j++)
                in.sides[0][j] = sin(2 * M_PI * 300 * (i + j) / RATE) * sin(M_PI * (i + j) / 480);
            reverb_play(&r, &in, decay_s, &out);
            memcpy(&heard[0][i], out.sides[0], sizeof out.sides[0]);
        }
        double fall_db =
            20 * log10(loudness(heard[0] + RATE / 2, RATE / 2) / loudness(heard[0] + 5 * RATE / 2, RATE / 2));
        assert_near(fall_db * decay_s / 2, 60, 6);
    }
}

// What a key adds is found by taking away the same sound without it.
static double tail_of_a_tap(float enclosure) {
    for (int tapped = 0; tapped < 2; tapped++) {
        soundtrack *s = start(0, (sound_cues){.enclosure = enclosure});
        soundtrack_press(s, 0, tapped);
        soundtrack_play(s, heard[tapped], 4 * RATE);
        free(s);
    }
    for (int i = 0; i < 8 * RATE; i++)
        heard[1][i] -= heard[0][i];
    return loudness(heard[1] + 6 * RATE, 2 * RATE);
}

TEST(the_briefest_tap_sounds_and_rings_longer_in_a_tunnel) {
    double open = tail_of_a_tap(0);
    assert_true(open > 0 && tail_of_a_tap(1) > 1.5 * open);
}

RUN_TESTS(CASE(an_oscillator_at_440_hz_makes_440_cycles_in_the_last_second_of_an_hour),
          CASE(the_synthesizer_plays_a_chord_and_lets_go_of_one_note), CASE(the_music_is_in_tune_a_day_and_a_year_on),
          CASE(the_music_follows_the_seed_and_the_time_and_not_the_size_of_the_buffer),
          CASE(nothing_clips_or_clicks_however_it_is_played), CASE(the_engine_rises_and_the_wind_grows_with_speed),
          CASE(the_reverb_falls_by_60_db_in_the_time_that_it_is_given),
          CASE(the_briefest_tap_sounds_and_rings_longer_in_a_tunnel))
