// Catalogues in the forms that they are downloaded in, and what a second import does to the stars of the first.
#include "app/support/worlds.h"
#include "base/vector.h"
#include "world/stars/star_table.h"

#include <zlib.h>

static star_rows stars;
static char *said;

// Gives the number of stars that the world "w" then has.
static size_t import_file(const char *arguments) {
    vast_quietly(path_format("import stars %s", arguments).text);
    free(said);
    said = read_text_file("here.err", NULL);
    stars.count = 0;
    assert_true(star_table_read("w/" STAR_PATH, NULL, 0, &(star_options){0}, &stars, &(size_t){0}, &(vast_error){0}));
    return stars.count;
}

static size_t add(const char *table, const char *options) {
    write_text("t.csv", table);
    return import_file(path_format("t.csv w%s%s", *options ? " " : "", options).text);
}

static size_t start(const char *table, const char *options) {
    folder_remove("w");
    return add(table, options);
}

static void refuses(const char *table, const char *cause) {
    write_text("t.csv", table);
    vast_refuses(1, cause, "import stars t.csv w");
}

static star_row named(const char *name) {
    for (size_t i = 0; i < stars.count; i++)
        if (strcmp(stars.items[i].name, name) == 0)
            return stars.items[i];
    fail_msg("there is no \"%s\"", name);
}

#define assert_at(star, ...) assert_near(distance_between((star).parsecs, (vast_dvec3){__VA_ARGS__}), 0, 1e-4)

TEST(hyg_gives_its_stars_with_any_of_its_forms_of_a_place) {
    enter_scratch_folder();
    assert_int_equal(
        start("\"id\",\"hip\",\"proper\",\"ra\",\"dec\",\"dist\",\"pmra\",\"mag\",\"absmag\",\"ci\",\"x\",\"y\",\"z\","
              "\"rarad\",\"decrad\",\"pmrarad\"\n"
              "0,,Sol,0,0,0,0,-26.7,4.85,0.656,0.000005,0,0,0,0,0\n"
              "1,7,Nan,6,30,10,0,2.5,2.5,0.1,0,8.660254,5,1.5707963,0.5235988,0\n"
              "2,8,\"\",12,0,100000,0,9,-11,,-100000,0,0,3.1415927,0,0\n",
              ""),
        1);
    assert_at(named("Nan"), 0, 8.660254, 5);
    assert_true(named("Nan").magnitude == 2.5 && named("Nan").colour == 0.1);
    assert_contains(said, "2 rows have no distance");
    assert_contains(said, "not read (see --columns): id, hip, pmra, absmag, pmrarad\n");
    const char *const forms[] = {
        "ra,dec,dist,rarad,decrad\n6,30,10,1.5707963,0.5235988\n", "ra,dec,dist,x0,y0,z0\n6,30,10,0,8.660254,5\n",
        "ra,ra_deg,dec,dec_deg,dist\n05 59 59.9,90,+30 00 00,30,10\n", "ra,dec,dist,parallax\n90,30,nan,100\n"};
    for (size_t i = 0; i < COUNT(forms); i++) {
        start(forms[i], "");
        assert_at(named(""), 0, 8.660254, 5);
    }
}

TEST(columns_that_disagree_are_refused_until_one_is_chosen) {
    enter_scratch_folder();
    const char *const cases[][3] = {
        {"ra,dec,dist,x,y,z\n90,30,10,5,0,8.66\n", "line 2: x, y and z are not where", "ra=ra"},
        {"ra,dec,dist,x,y,z\n30,0,3,0,8.660254,5\n", "line 2: x, y and z are not where", "x=x"},
        {"ra,dec,dist,x,y,z\n90,30,10,0,28.2,16.3\n", "line 2: x, y and z are not where", "ra=ra"},
        {"ra,dec,dist,rarad,decrad\n90,30,10,3,0.5\n", "in radians", "ra=ra,dec=dec"},
        {"ra,dec,distance,parallax\n90,30,32.6,100\n", "not that of the parallax", "parallax=parallax"},
        {"ra,dec,distance,plx\n90,30,10,0.1\n", "not that of the parallax", "distance=distance"},
        {"ra,ra_deg,dec,dist\n90,80,30,10\n", "two columns", "ra=ra"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        refuses(cases[i][0], cases[i][1]);
        start(cases[i][0], path_format("--columns %s", cases[i][2]).text);
        assert_at(named(""), 0, 8.660254, 5);
    }
    FILE *out = fopen("many.csv", "w");
    fputs("ra,dec,dist,x,y,z\n90,30,10,1,2,3\n", out);
    for (int i = 1; i < 200; i++)
        fprintf(out, "0,0,%d,%d,0,0\n", i, i);
    fclose(out);
    assert_int_equal(import_file("many.csv w --add"), 201);
    assert_contains(said, "line 2: x, y and z are not where ra, dec and the distance are, in 1 of 200 rows");
}

// The Sun's BP−RP is 0.82, its B−V 0.65 and its V−G 0.14. Vega's are all near zero. Proxima has V 11.13 and B−V 1.82.
#define GAIA_ROWS                                                                                                      \
    "source_id,ra,dec,parallax,parallax_error,phot_g_mean_mag,bp_rp\n"                                                 \
    "4295806720,0,0,100,0.1,4.67,0.82\n"                                                                               \
    "4295806721.0,10,0,100,0.1,0.03,0\n"                                                                               \
    "5853498713190525696,20,0,768,0.1,8.985,3.805\n"                                                                   \
    "4295806722,5,0,10,0.1,15,null\n"                                                                                  \
    "4295806723,6,0,null,null,20,nan\n"                                                                                \
    "4295806724,7,0,-0.3,0.5,20,1\n"                                                                                   \
    "4295806725,,,3,0.5,20,1\n"

static void assert_gaia_rows(size_t count) {
    assert_int_equal(count, 4);
    assert_contains(said, "3 rows have no distance or no direction");
    star_row sun = named("Gaia 4295806720"), vega = named("Gaia 4295806721"),
             proxima = named("Gaia 5853498713190525696");
    assert_at(sun, 10, 0, 0);
    assert_at(vega, 9.848078, 1.736482, 0);
    assert_near(sun.colour, 0.65, 0.06);
    assert_near(sun.magnitude, 4.81, 0.03);
    assert_near(vega.colour, 0, 0.06);
    assert_near(proxima.colour, 1.82, 0.06);
    assert_near(proxima.magnitude, 11.13, 0.2);
    assert_true(named("Gaia 4295806722").magnitude == 15 && isnan(named("Gaia 4295806722").colour));
}

TEST(gaia_gives_names_visual_magnitudes_and_colours) {
    enter_scratch_folder();
    assert_gaia_rows(start(GAIA_ROWS, ""));
    start("designation,source_id,ra,dec,parallax,phot_g_mean_mag,phot_bp_mean_mag,phot_rp_mean_mag\n"
          "Gaia DR3 4295806720,4.29581E+09,0,0,100,4.67,5.03,4.21\n",
          "");
    assert_near(named("Gaia DR3 4295806720").colour, 0.65, 0.06);
}

TEST(a_gzipped_table_is_read_whole_or_not_at_all) {
    enter_scratch_folder();
    gzFile out = gzopen("t.csv.gz", "wb");
    gzputs(out, "# %ECSV 1.0\n# ---\n# delimiter: ','\n# datatype:\n");
    for (int i = 0; i < 50000; i++)
        gzprintf(out, "# -\n#   name: column_%d\n#   description: of ra, dec, parallax\n", i);
    gzputs(out, GAIA_ROWS);
    gzclose(out);
    assert_gaia_rows(import_file("t.csv.gz w"));
    size_t size;
    free(read_text_file("t.csv.gz", &size));
    copy_start("t.csv.gz", "cut.csv.gz", size - 12);
    vast_refuses(1, "cut off", "import stars cut.csv.gz w");
}

TEST(units_that_a_file_declares_count) {
    enter_scratch_folder();
    const char *const forms[] = {
        "# %ECSV 1.0\n# - {name: id, datatype: int64}\n# - {name: ra, unit: hourangle, datatype: float64}\n"
        "# - {name: dec, unit: rad}\n# - {name: dist, unit: kpc}\nid ra dec dist\n1 6 0.5235988 0.01\n",
        "# %ECSV 1.0\n# -\n#   name: parallax\n#   datatype: float64\n#   unit: arcsec\nra,dec,parallax\n90,30,0.1\n",
        "#Column\tRA_ICRS\n\n_RAJ2000\tRAJ2000\tDEJ2000\tDist\ndeg\t\"h:m:s\"\tdeg\tlyr\n---\t---\t---\t--\n"
        "090.0000\t06 00 00.0\t+30.0\t32.615638\n\n#END#\n"};
    for (size_t i = 0; i < COUNT(forms); i++) {
        start(forms[i], "");
        assert_at(named(""), 0, 8.660254, 5);
    }
    refuses("# %ECSV 1.0\n# - {name: dist, unit: AU}\nra,dec,dist\n90,30,10\n", "must be in parsecs");
}

TEST(names_are_in_the_encoding_that_is_named) {
    enter_scratch_folder();
    refuses("name,x,y,z\nB\xe9telgeuse,1,2,3\n", "--encoding");
    start("name,x,y,z\nB\xe9telgeuse,1,2,3\n", "--encoding windows-1252");
    assert_at(named("Bételgeuse"), 1, 2, 3);
}

#define SKY "name,ra_deg,dec,dist,mag\n"

TEST(a_corrected_star_moves_and_is_not_doubled) {
    enter_scratch_folder();
    start(SKY "Ash,90,30,10,3\n,120,0,50,6\n", "");
    assert_int_equal(add(SKY "Ash,90.001,30,25,3.2\nElm,120.000001,0,50,\n", ""), 2);
    assert_near(vast_dvec3_length(named("Ash").parsecs), 25, 1e-9);
    assert_true(named("Elm").magnitude == 6);
}

TEST(each_star_of_a_pair_is_kept_and_a_repeated_row_counts_once) {
    enter_scratch_folder();
    assert_int_equal(start(SKY ",90,30,10,3\n,90,30,10,7\n,90,30,10,3\n", ""), 3);
    assert_contains(said, "1 of them has the place, name and light of another");
    assert_int_equal(import_file("t.csv w"), 3);
    assert_int_equal(add(SKY ",90,30,10,7.1\n", ""), 3);
    assert_true(stars.items[1].magnitude == 3 && stars.items[2].magnitude == 7.1);
    assert_int_equal(start("source_id,ra,dec,parallax\n4295806720,90,30,10\n4295806720,90,30,10\n", ""), 1);
    assert_contains(said, "1 row repeats another");
    assert_int_equal(add("source_id,ra,dec,parallax\n4295806721,90.0001,30,10\n", ""), 2);
}

TEST(a_star_that_may_be_there_already_needs_add_or_replace) {
    enter_scratch_folder();
    // Barnard's Star in 2000, and in 2016.
    const char *const before = SKY "Barnard's Star,269.45208,4.69336,1.828,9.5\n",
                      *const after = "source_id,ra,dec,parallax,phot_g_mean_mag,bp_rp\n"
                                     "4472832130942575872,269.44850,4.73942,546.98,8.19,2.83\n";
    start(before, "");
    uint64_t first = folder_hash("w");
    refuses(after, "as \"Barnard's Star\"; give --replace if they are the same stars, or --add");
    refuses(SKY "Barnard's Star,100,0,5,2\n", "--replace");
    assert_int_equal(folder_hash("w"), first);
    assert_int_equal(add(after, "--replace"), 1);
    assert_near(named("Barnard's Star").colour, 1.7, 0.1);
    assert_int_equal(add(after, ""), 1);
    start(before, "");
    assert_int_equal(add(after, "--add"), 2);
    assert_int_equal(add(after, ""), 2);
    assert_int_equal(add(SKY ",269.45208,4.69337,900,18\n", ""), 3);
}

RUN_TESTS(CASE(hyg_gives_its_stars_with_any_of_its_forms_of_a_place),
          CASE(columns_that_disagree_are_refused_until_one_is_chosen),
          CASE(gaia_gives_names_visual_magnitudes_and_colours), CASE(a_gzipped_table_is_read_whole_or_not_at_all),
          CASE(units_that_a_file_declares_count), CASE(names_are_in_the_encoding_that_is_named),
          CASE(a_corrected_star_moves_and_is_not_doubled),
          CASE(each_star_of_a_pair_is_kept_and_a_repeated_row_counts_once),
          CASE(a_star_that_may_be_there_already_needs_add_or_replace))
