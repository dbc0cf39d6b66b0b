#include "scenes/galaxy/render/continents.h"
#include "base/memory.h"
#include "base/number.h"

enum { COLUMNS = 360, ROWS = 180, END = 999 };

// Outlines of longitude and latitude, good to a few degrees. One within another is a sea.
// clang-format off
static const short outlines[] = {
    // Africa, Madagascar
    -6,36, 10,37, 11,34, 19,30, 21,33, 32,31, 37,20, 43,11, 51,12, 48,4, 39,-5, 41,-15, 35,-21, 33,-28, 27,-34, 19,-35,
    12,-18, 14,-11, 9,-1, 9,4, 4,6, -8,4, -17,13, -16,22, -10,30, END,
    49,-12, 51,-16, 47,-25, 44,-24, 44,-17, END,
    // Eurasia, the Black Sea, the Caspian, Britain, Japan
    -9,37, -9,43, -1,44, -4,48, 8,54, 20,55, 24,59, 21,62, 24,66, 17,62, 18,59, 13,55, 10,59, 5,59, 6,63, 20,70, 30,71,
    42,67, 68,70, 103,78, 113,73, 140,72, 179,69, 179,63, 164,60, 157,51, 156,61, 142,59, 136,55, 141,52, 135,43, 128,39,
    129,35, 126,35, 124,40, 118,39, 122,30, 117,23, 106,20, 109,12, 105,9, 100,13, 104,1, 98,8, 97,17, 91,22, 80,15,
    78,8, 73,17, 72,21, 66,25, 57,26, 48,30, 52,24, 56,25, 60,22, 55,17, 44,13, 35,28, 34,31, 36,36, 27,37, 26,41, 23,37,
    19,42, 13,46, 18,40, 16,38, 9,44, 3,43, -1,37, END,
    28,42, 31,46, 38,46, 41,42, END, 47,45, 53,47, 54,37, 49,38, END,
    -5,50, 1,51, -2,58, -6,58, -3,54, END, 130,32, 140,35, 143,44, 140,43, 137,37, END,
    // The Americas, Greenland
    -168,66, -157,71, -128,70, -95,68, -85,69, -94,59, -81,52, -77,62, -65,60, -56,52, -70,43, -76,35, -81,31, -80,25,
    -84,30, -97,29, -96,19, -87,21, -88,16, -83,15, -81,9, -72,12, -62,10, -51,4, -49,-1, -35,-6, -41,-22, -48,-26,
    -57,-38, -65,-42, -68,-55, -75,-50, -70,-19, -76,-14, -81,-5, -77,6, -85,10, -105,19, -113,29, -124,40, -124,49,
    -137,59, -150,60, -163,55, END,
    -44,60, -54,67, -58,75, -72,78, -35,83, -19,79, -23,70, END,
    // Australia, the Indies, New Zealand, Antarctica
    114,-22, 122,-18, 131,-11, 137,-12, 140,-18, 142,-11, 153,-26, 150,-37, 141,-38, 131,-32, 116,-35, END,
    95,5, 106,-3, 115,-8, 105,-7, END, 109,1, 117,7, 119,1, 116,-4, 110,-3, END, 131,-1, 144,-3, 150,-10, 138,-8, END,
    167,-46, 174,-36, 178,-38, 170,-47, END, -181,-91, -181,-76, -70,-71, -40,-77, 0,-70, 130,-66, 181,-73, 181,-91, END};

// The middle and the two radii of each.
static const short deserts[][4] = {{10,23,36,12}, {47,24,17,13}, {62,36,20,12}, {96,41,27,9}, {132,-25,21,10},
                                   {20,-24,10,9}, {-111,34,12,12}, {-69,-30,5,18}, {44,6,9,8}};
// clang-format on

// Flips the texels east of where an edge crosses each row, which fills outlines by the even-odd rule.
static void cross_edge(uint8_t (*chart)[COLUMNS][4], const short *a, const short *b) {
    for (int latitude = a[1] < b[1] ? a[1] : b[1]; latitude < (a[1] < b[1] ? b[1] : a[1]); latitude++) {
        int row = latitude + ROWS / 2;
        double longitude = mix(a[0], b[0], (latitude + 0.5 - a[1]) / (b[1] - a[1]));
        for (int column = (int)fmax(round(longitude) + COLUMNS / 2.0, 0); row >= 0 && column < COLUMNS; column++)
            chart[row][column][2] ^= UINT8_MAX;
    }
}

static uint8_t dryness(int longitude, int latitude) {
    double most = 0;
    for (size_t i = 0; i < COUNT_OF(deserts); i++) {
        const short *d = deserts[i];
        double x = (double)(longitude - d[0]) / d[2], y = (double)(latitude - d[1]) / d[3];
        most = fmax(most, smoothstep(2, 0.3, x * x + y * y));
    }
    return (uint8_t)(UINT8_MAX * most);
}

gpu_texture *continents_texture(void) {
    uint8_t(*chart)[COLUMNS][4] = allocate(ROWS, sizeof *chart);
    for (const short *first = outlines, *p = first; p < outlines + COUNT_OF(outlines); p += 2) {
        cross_edge(chart, p, p[2] == END ? first : p + 2);
        if (p[2] == END)
            first = ++p + 2;
    }
    // A blur turns the steps of a degree into slopes.
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            int sum = 0;
            for (int i = 0; i < 9; i++)
                sum += chart[(int)clamp(row + i % 3 - 1, 0, ROWS - 1)][(column + COLUMNS + i / 3 - 1) % COLUMNS][2];
            chart[row][column][0] = (uint8_t)(sum / 9);
            chart[row][column][1] = dryness(column - COLUMNS / 2, row - ROWS / 2);
        }
    gpu_texture *texture = gpu_texture_create(&(gpu_texture_desc){GPU_RGBA8, COLUMNS, ROWS, .levels = 1}, chart);
    free(chart);
    return texture;
}
