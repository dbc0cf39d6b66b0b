// A camera flies down a row of trees, 26,000 light years away. The origin follows it, and each frame culls the trees.
using System;
using Vast;
using static Vast.Native;

static unsafe class Forest {
    const int TreeCount = 100;
    const float SpacingM = 10, DrawDistanceM = 200, StepM = 5;

    static vast_foliage* Plant(vast_pos place) {
        vast_error error;
        var pine = vast_species.Default;
        pine.radius_m = 1;
        pine.lod_m[0] = DrawDistanceM;
        var foliageDesc = vast_foliage_desc.Default;
        foliageDesc.species = &pine;
        foliageDesc.species_count = (UIntPtr)1;
        vast_foliage* foliage;
        Check(vast_foliage_create(&foliageDesc, &foliage, &error), &error);

        var trees = new vast_placement[TreeCount];
        for (int i = 0; i < TreeCount; i++)
            trees[i] = new vast_placement { id = (ulong)i, pos = new vast_vec3 { x = i * SpacingM } };
        vast_patch* patch;
        fixed (vast_placement* pinned = trees) {
            var patchDesc = vast_patch_desc.Default;
            patchDesc.pos = place;
            patchDesc.plants = pinned;
            patchDesc.plant_count = (UIntPtr)TreeCount;
            Check(vast_patch_create(foliage, &patchDesc, &patch, &error), &error);
        }
        Check(vast_foliage_add(foliage, patch, null, &error), &error);
        return foliage;
    }

    // In Unity, the planes come from GeometryUtility.CalculateFrustumPlanes.
    static vast_visible Cull(vast_foliage* foliage, vast_eye* eye, vast_view* view, vast_vec3 position) {
        var ahead = new vast_plane { x = 1, d = -position.x };
        var camera = vast_camera.Default;
        camera.origin = vast_view_origin(view);
        camera.pos = position;
        camera.planes = &ahead;
        camera.plane_count = (UIntPtr)1;
        vast_visible visible;
        vast_error error;
        Check(vast_foliage_cull_plants(foliage, eye, &camera, &visible, &error), &error);
        return visible;
    }

    static int Main() {
        vast_error error;
        var start = new vast_origin { units_per_m = 1 };
        Check(vast_pos_parse("26000ly,0,0", &start.pos, &error), &error);
        var viewDesc = vast_view_desc.Default;
        viewDesc.origin = &start;
        viewDesc.boundary = 50;
        vast_view* view;
        vast_eye* eye;
        Check(vast_view_create(&viewDesc, &view, &error), &error);
        Check(vast_eye_create(null, &eye, &error), &error);
        vast_foliage* foliage = Plant(start.pos);

        var position = new vast_vec3();
        var visible = new vast_visible();
        for (int frame = 0; frame < 101; frame++) {
            position.x += StepM;
            vast_shift shift;
            Check(vast_view_update_local(view, &position, &shift, &error), &error);
            // In Unity, add the offset to every root transform.
            position.x += (float)shift.offset.x;
            visible = Cull(foliage, eye, view, position);
        }

        // Column-major, as Matrix4x4 is, and ready for an instanced draw.
        float nearest = float.MaxValue;
        for (uint range = 0; range < (uint)visible.range_count; range++) {
            var matrices = new float[16 * visible.ranges[range].count];
            fixed (float* pinned = matrices)
                vast_visible_matrices(&visible, (UIntPtr)range, vast_view_origin(view), pinned);
            for (int i = 0; i < matrices.Length; i += 16)
                nearest = Math.Min(nearest, matrices[i + 12] - position.x);
        }
        ulong shifts = vast_view_origin(view)->epoch;
        Console.WriteLine($"After {shifts} shifts, {visible.plant_count} trees are in view, from {nearest:F3} m ahead.");

        vast_foliage_destroy(foliage);
        vast_eye_destroy(eye);
        vast_view_destroy(view);
        // The camera has flown 505 m, so it sees the trees from 510 m to 700 m.
        return shifts == 9 && (uint)visible.plant_count == 20 && Math.Abs(nearest - 5) < 0.001 ? 0 : 1;
    }
}
