// Reading and writing the items of a vast_array.
#ifndef VASTI_ARRAY_H
#define VASTI_ARRAY_H

#include "space/vector.h"

#include <string.h>
#include <vast/space/repair.h>

typedef enum vasti_item { VASTI_VECTOR, VASTI_QUATERNION, VASTI_MATRIX } vasti_item;

// A checked array, whose stride is never zero.
typedef struct vasti_items {
    unsigned char *first;
    size_t count, stride;
    uint64_t layout;
} vasti_items;

static inline vast_result vasti_items_read(vasti_items *out, const vast_array *array, vasti_item item) {
    uint64_t layout = array->layout;
    uint64_t numbers = item == VASTI_VECTOR       ? (layout & VAST_ARRAY_XY ? 2 : 3)
                       : item == VASTI_QUATERNION ? 4
                                                  : (layout & VAST_ARRAY_3X4 ? 12 : 16);
    uint64_t size = numbers * (layout & VAST_ARRAY_DOUBLE ? sizeof(double) : sizeof(float));
    uint64_t stride = array->stride ? array->stride : size;
    if (layout / 2 >= VAST_ARRAY_3X4 || stride < size || array->count > SIZE_MAX / stride ||
        (array->count && !array->first))
        return VAST_ERR_ARGUMENT;
    *out = (vasti_items){array->first, (size_t)array->count, (size_t)stride, layout};
    return VAST_OK;
}

static inline double vasti_number_get(vasti_items a, size_t item, size_t number) {
    double wide;
    float narrow;
    if (a.layout & VAST_ARRAY_DOUBLE) {
        memcpy(&wide, a.first + item * a.stride + number * sizeof wide, sizeof wide);
        return wide;
    }
    memcpy(&narrow, a.first + item * a.stride + number * sizeof narrow, sizeof narrow);
    return narrow;
}

static inline void vasti_number_put(vasti_items a, size_t item, size_t number, double value) {
    if (a.layout & VAST_ARRAY_DOUBLE)
        memcpy(a.first + item * a.stride + number * sizeof(double), &value, sizeof(double));
    else
        memcpy(a.first + item * a.stride + number * sizeof(float), &(float){(float)value}, sizeof(float));
}

static inline vast_dvec3 vasti_vector_get(vasti_items a, size_t item) {
    return (vast_dvec3){vasti_number_get(a, item, 0), vasti_number_get(a, item, 1),
                        a.layout & VAST_ARRAY_XY ? 0 : vasti_number_get(a, item, 2)};
}

static inline void vasti_vector_put(vasti_items a, size_t item, vast_dvec3 v) {
    vasti_number_put(a, item, 0, v.x);
    vasti_number_put(a, item, 1, v.y);
    if (!(a.layout & VAST_ARRAY_XY))
        vasti_number_put(a, item, 2, v.z);
}

// Which of a matrix's numbers is at this row and column.
static inline size_t vasti_matrix_place(vasti_items a, size_t row, size_t column) {
    return a.layout & VAST_ARRAY_ROWS ? row * 4 + column : column * (a.layout & VAST_ARRAY_3X4 ? 3 : 4) + row;
}

// The top three rows of a column.
static inline vast_dvec3 vasti_column_get(vasti_items a, size_t item, size_t column) {
    return (vast_dvec3){vasti_number_get(a, item, vasti_matrix_place(a, 0, column)),
                        vasti_number_get(a, item, vasti_matrix_place(a, 1, column)),
                        vasti_number_get(a, item, vasti_matrix_place(a, 2, column))};
}

static inline void vasti_column_put(vasti_items a, size_t item, size_t column, vast_dvec3 v) {
    vasti_number_put(a, item, vasti_matrix_place(a, 0, column), v.x);
    vasti_number_put(a, item, vasti_matrix_place(a, 1, column), v.y);
    vasti_number_put(a, item, vasti_matrix_place(a, 2, column), v.z);
}

#endif
