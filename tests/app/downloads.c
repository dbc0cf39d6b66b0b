// A downloaded model, raster or world names files and addresses outside its folder. The kernel says whether the test's
// own secret was opened, and its own listener whether anything called.
#include "app/support/inputs.h"

#include <netinet/in.h>
#include <stb_image_write.h>
#include <sys/inotify.h>
#include <unistd.h>

static int watcher, listener;
static path secret, address;

static bool secret_was_opened(void) {
    char events[4096];
    return read(watcher, events, sizeof events) > 0;
}

static void set_traps(void) {
    enter_scratch_folder();
    assert_true(folder_create("outside", &(vast_error){0}) && folder_create("in", &(vast_error){0}));
    stbi_write_png("outside/secret.png", 2, 2, 1, (uint8_t[4]){0}, 0);
    assert_non_null(realpath("outside/secret.png", secret.text));
    watcher = inotify_init1(IN_NONBLOCK);
    assert_true(inotify_add_watch(watcher, secret.text, IN_OPEN) >= 0);
    free(read_text_file(secret.text, NULL));
    assert_true(secret_was_opened());

    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof place;
    listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    assert_int_equal(bind(listener, (struct sockaddr *)&place, size) | listen(listener, 8) |
                         getsockname(listener, (struct sockaddr *)&place, &size),
                     0);
    address = path_format("http://127.0.0.1:%d/a.tif", ntohs(place.sin_port));
    // So that a call would reach the listener, and give up on it.
    setenv("no_proxy", "127.0.0.1", true);
    setenv("GDAL_HTTP_TIMEOUT", "1", true);
}

static void check_traps(void) {
    assert_false(secret_was_opened());
    assert_true(accept(listener, NULL, NULL) < 0);
    close(watcher);
    close(listener);
}

TEST(a_model_reads_nothing_outside_its_folder) {
    set_traps();
    assert_int_equal(symlink(secret.text, "in/link.png") | symlink("../outside", "in/door"), 0);
    write_printed("in/.private/key.png", "hidden");
    const char *const names[] = {
        "../outside/secret.png", secret.text, "..%2Foutside%2Fsecret.png", "link.png", "door/secret.png",
        ".private/key.png",      address.text};
    for (size_t i = 0; i < COUNT(names); i++) {
        write_printed("in/a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n");
        write_printed("in/a.mtl", "newmtl a\nmap_Kd %s\n", names[i]);
        vast_refuses(1, "outside the model's folder", "import model in/a.obj w");
        write_printed(
            "in/b.gltf",
            "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
            "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
            "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
            "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"uri\":\"%s\",\"byteLength\":36}]}",
            names[i]);
        vast_refuses(1, "outside the model's folder", "import model in/b.gltf w");
    }
    write_printed("in/c.obj", "mtllib ../outside/secret.png\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_contains(vast("import model in/c.obj w").err, "without its materials");
    check_traps();
}

static double level(double x, double y) {
    return 5 + 0 * (x + y);
}

static void write_level(const char *file) {
    write_raster((sample_raster){file, NULL, GDT_Float32, 4, 4, .place = {10, 0.001, 0, 46, 0, -0.001},
                                 .crs = "EPSG:4326", .sample = level});
}

static void write_naming(const char *file, const char *other) {
    write_level(file);
    GDALDatasetH raster = GDALOpen(file, GA_Update);
    GDALSetMetadataItem(raster, "OVERVIEW_FILE", other, "OVERVIEWS");
    GDALClose(raster);
}

TEST(a_raster_reads_nothing_outside_its_folder) {
    set_traps();
    path remote = path_format("/vsicurl/%s", address.text);
    write_level("in/good.tif");
    vast("import terrain in/good.tif w");
    const char *const names[] = {secret.text, remote.text};
    for (size_t i = 0; i < COUNT(names); i++) {
        write_printed("in/virtual.tif",
                      "<VRTDataset rasterXSize=\"2\" rasterYSize=\"2\"><VRTRasterBand band=\"1\"><SimpleSource>"
                      "<SourceFilename>%s</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>",
                      names[i]);
        vast_refuses(1, "not GeoTIFF", "import terrain in/virtual.tif w");
        write_naming("in/a.tif", names[i]);
        vast_refuses(1, "names another file", "import terrain in/a.tif w");
        assert_int_equal(rename("in/a.tif", "w/terrain/good.tif"), 0);
        vast_refuses(1, "names another file", "info w");
    }
    vast_refuses(1, "No such file", "import terrain %s w", remote.text);

    const char *const sidecars[] = {"in/good.tif.ovr", "in/good.aux", "in/good.tab"};
    for (size_t i = 0; i < COUNT(sidecars); i++)
        assert_int_equal(symlink(secret.text, sidecars[i]), 0);
    vast("import terrain in/good.tif w");
    assert_int_equal(symlink(secret.text, "in/good.tif.msk"), 0);
    vast_refuses(1, "msk is not a plain file", "import terrain in/good.tif w");
    assert_int_equal(remove("in/good.tif.msk") | rename("in/virtual.tif", "in/good.tif.msk"), 0);
    vast_refuses(1, "not GeoTIFF", "import terrain in/good.tif w");
    write_naming("in/good.tif.msk", secret.text);
    vast_refuses(1, "names another file", "import terrain in/good.tif w");
    assert_int_equal(remove("in/good.tif.msk"), 0);
    write_printed(
        "in/good.tif.aux.xml",
        "<PAMDataset><Metadata domain=\"OVERVIEWS\"><MDI key=\"OVERVIEW_FILE\">%s</MDI></Metadata></PAMDataset>",
        secret.text);
    vast("import terrain in/good.tif w");
    assert_int_equal(remove("in/good.tif.aux.xml") | symlink(secret.text, "in/good.tif.aux.xml"), 0);
    vast_refuses(1, "aux.xml is not a plain file", "import terrain in/good.tif w");
    write_printed("in/b.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n");
    assert_int_equal(symlink(secret.text, "in/b.prj"), 0);
    vast_refuses(1, "b.prj is not a plain file", "import terrain in/b.asc w");
    check_traps();
}

#define DEGREES                                                                                                        \
    "GEOGCS[\"a\",DATUM[\"b\",SPHEROID[\"c\",6378137,298]%s],PRIMEM[\"d\",0],UNIT[\"degree\",0.0174532925199433]%s]"

// GeoTIFF keeps the CRS's name as text, and GDAL parses text that starts in this way.
static void write_with_crs_text(const char *file, const char *crs, const char *option) {
    path citation = path_format("ESRI PE String = %s", crs), room = citation;
    memset(room.text, 'x', strlen(room.text));
    path plain = path_format("LOCAL_CS[\"%s\",UNIT[\"metre\",1]]", room.text);
    write_raster((sample_raster){file, NULL, GDT_Float32, 4, 4, .place = {0, 1, 0, 9, 0, -1}, .crs = plain.text,
                                 .option = option, .sample = level});
    size_t size;
    char *content = read_text_file(file, &size), *name = memmem(content, size, room.text, strlen(room.text));
    assert_non_null(name);
    memcpy(name, citation.text, strlen(citation.text));
    assert_true(file_write(file, content, size, &(vast_error){0}));
    free(content);
}

TEST(a_crs_cannot_name_a_file) {
    set_traps();
    write_level("in/good.tif");
    vast("import terrain in/good.tif w");
    write_printed("a.csv", "lon,lat\n10,46\n");
    path grid = path_format(",EXTENSION[\"PROJ4_GRIDS\",\"%s\"]", secret.text),
         list = path_format(",EXTENSION[\"PROJ4\",\"+init=%s:1\"]", secret.text),
         shift = path_format(",EXTENSION[\"PROJ4\",\"+proj=longlat +ellps=WGS84 +nadgrids=%s\"]", secret.text);
    const path systems[] = {path_format(DEGREES, grid.text, ""), path_format(DEGREES, "", list.text),
                            path_format(DEGREES, "", shift.text)};
    for (size_t i = 0; i < COUNT(systems); i++) {
        json_t *root = json_load_file("w/world.json", 0, NULL);
        json_object_set_new(json_object_get(root, "map"), "crs", json_string(systems[i].text));
        assert_int_equal(json_dump_file(root, "w/world.json", 0), 0);
        json_decref(root);
        vast_refuses(1, "names another file", "import plants a.csv w");
        write_printed("in/b.asc", "ncols 2\nnrows 2\nxllcorner 10\nyllcorner 46\ncellsize 0.001\n1 2\n3 4\n");
        write_printed("in/b.prj", "%s", systems[i].text);
        assert_contains(add_terrain("other", "in/b.asc", (terrain_options)TERRAIN_DEFAULTS), "names another file");
        write_printed("in/good.tif.aux.xml", "<PAMDataset><SRS>%s</SRS></PAMDataset>", systems[i].text);
        assert_contains(add_terrain("other", "in/good.tif", (terrain_options)TERRAIN_DEFAULTS), "names another file");
        write_with_crs_text("in/c.tif", systems[i].text, (const char *[]){NULL, "BIGTIFF=YES", "ENDIANNESS=BIG"}[i]);
        assert_contains(add_terrain("other", "in/c.tif", (terrain_options)TERRAIN_DEFAULTS), "names another file");
    }
    check_traps();
}

RUN_TESTS(CASE(a_model_reads_nothing_outside_its_folder), CASE(a_raster_reads_nothing_outside_its_folder),
          CASE(a_crs_cannot_name_a_file))
