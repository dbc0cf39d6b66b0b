#include "app/support/navmesh.h"

#include <cstdio>
#include <fstream>
#include <memory>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>
#include <string>
#include <vector>

namespace {

const float cell_m = 0.1f, steepest_degrees = 45;
const int height_cells = 18, climb_cells = 4, radius_cells = 3, corners_a_polygon = 6;

struct triangles {
    std::vector<float> vertices;
    std::vector<int> indices;
};

triangles read_obj(const char *file) {
    triangles all;
    std::ifstream in(file);
    for (std::string line; std::getline(in, line);) {
        float x, y, z;
        int a, b, c;
        if (std::sscanf(line.c_str(), "v %f %f %f", &x, &y, &z) == 3)
            all.vertices.insert(all.vertices.end(), {x, y, z});
        else if (std::sscanf(line.c_str(), "f %d %d %d", &a, &b, &c) == 3)
            all.indices.insert(all.indices.end(), {a - 1, b - 1, c - 1});
    }
    return all;
}

template <typename T> std::unique_ptr<T, void (*)(T *)> own(T *made, void (*destroy)(T *)) {
    return {made, destroy};
}

bool bake(const triangles &input, rcPolyMesh &polygons) {
    rcContext context(false);
    const float *vertices = input.vertices.data();
    int vertex_count = int(input.vertices.size() / 3), count = int(input.indices.size() / 3), width, length;
    float low[3], high[3];
    rcCalcBounds(vertices, vertex_count, low, high);
    rcCalcGridSize(low, high, cell_m, &width, &length);
    std::vector<unsigned char> areas(count);
    rcMarkWalkableTriangles(&context, steepest_degrees, vertices, vertex_count, input.indices.data(), count,
                            areas.data());
    auto solid = own(rcAllocHeightfield(), rcFreeHeightField);
    auto open = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    auto contours = own(rcAllocContourSet(), rcFreeContourSet);
    if (!rcCreateHeightfield(&context, *solid, width, length, low, high, cell_m, cell_m) ||
        !rcRasterizeTriangles(&context, vertices, vertex_count, input.indices.data(), areas.data(), count, *solid,
                              climb_cells))
        return false;
    rcFilterWalkableLowHeightSpans(&context, height_cells, *solid);
    return rcBuildCompactHeightfield(&context, height_cells, climb_cells, *solid, *open) &&
           rcErodeWalkableArea(&context, radius_cells, *open) && rcBuildDistanceField(&context, *open) &&
           rcBuildRegions(&context, *open, 0, 64, 400) && rcBuildContours(&context, *open, 1, 120, *contours) &&
           rcBuildPolyMesh(&context, *contours, corners_a_polygon, polygons);
}

bool load(rcPolyMesh &polygons, dtNavMesh &mesh) {
    for (int i = 0; i < polygons.npolys; i++)
        polygons.flags[i] = 1;
    dtNavMeshCreateParams given = {};
    given.verts = polygons.verts, given.vertCount = polygons.nverts;
    given.polys = polygons.polys, given.polyCount = polygons.npolys, given.nvp = polygons.nvp;
    given.polyAreas = polygons.areas, given.polyFlags = polygons.flags;
    given.cs = given.ch = cell_m, given.walkableClimb = climb_cells * cell_m;
    rcVcopy(given.bmin, polygons.bmin);
    rcVcopy(given.bmax, polygons.bmax);
    unsigned char *data;
    int size;
    return dtCreateNavMeshData(&given, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

} // namespace

size_t navmesh_path(const char *obj, const float from[3], const float to[3], float (*corners)[3], size_t capacity) {
    enum { MOST_POLYGONS = 256 };
    auto polygons = own(rcAllocPolyMesh(), rcFreePolyMesh);
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    if (!bake(read_obj(obj), *polygons) || !load(*polygons, mesh) || dtStatusFailed(query.init(&mesh, 2048)))
        return 0;
    const float reach[] = {0.2f, 1, 0.2f};
    dtPolyRef first = 0, last = 0, corridor[MOST_POLYGONS];
    int length = 0, count = 0;
    query.findNearestPoly(from, reach, &filter, &first, nullptr);
    query.findNearestPoly(to, reach, &filter, &last, nullptr);
    query.findPath(first, last, from, to, &filter, corridor, &length, MOST_POLYGONS);
    if (length && corridor[length - 1] == last)
        query.findStraightPath(from, to, corridor, length, corners[0], nullptr, nullptr, &count, int(capacity));
    return size_t(count);
}
