#include "core/float_compare.h"
#include "core/printed.h"
#include "core/random.h"
#include "tests/support/suites.h"

static struct float_comparison comparison;

static FILE *file_of(const void *bytes, size_t size)
{
    FILE *file = tmpfile();
    ck_assert(file && fwrite(bytes, 1, size, file) == size);
    return file;
}

static FILE *text_file(const char *text)
{
    return file_of(text, strlen(text));
}

static FILE *npy_file(const char *type, bool fortran, const char *shape, const void *data,
                      size_t size)
{
    struct phrase header = phrase_of("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }  \n",
                                     type, fortran ? "True" : "False", shape);
    FILE *file = file_of("\x93NUMPY\1\0", 8);
    fprintf(file, "%c%c%s", (int)strlen(header.text), 0, header.text);
    fwrite(data, 1, size, file);
    return file;
}

static int compare(FILE *got, FILE *expected, enum float_format format)
{
    int status = floats_compare(&comparison, &(struct float_file){got, "out", "B's"},
                                &(struct float_file){expected, "out", "A's"}, format,
                                (struct float_tolerance){0.25, 0.125}, &error);
    fclose(got);
    fclose(expected);
    return status;
}

/* The bound is 0.25 + |expected| / 8. */
static const char *const texts[][3] = {
    {"9.25 -0.25", "8 0", NULL},
    {"9.2501 0", "8 0", "1 of 2 numbers in B's out differ from A's; the worst, element 0 (line 1)"},
    {"8", "9.4", NULL},
    {"9.4", "8", "off by 1.4 with 1.25 allowed"},
    {"1\n2\n1000\n9", "1\n1\n800\n1",
     "3 of 4 numbers in B's out differ from A's; the worst, element 3 (line 4)"},
    {"inf -Infinity", "INF -inf", NULL},
    {"1e308", "inf", "against inf"},
    {"inf", "-inf", "differ"},
    {"inf", "1", "differ"},
    {"nan", "nan", "is nan"},
    {"1", "NaN", "against nan"},
    {"x,y\n1,2\n", "\xef\xbb\xbf\"X\";\"Y\"\r\n\r\n1.0;2E0\r\n", NULL},
    {"[[1. 2.]\n [3. 4.]]", "1\t2\t3\t4", NULL},
    {"loss 1", "gain 1", "has 'loss' where A's has 'gain'"},
    {"1 error", "1 2", "has 'error' where A's has '2'"},
    {"1 2", "1 2 3", "B's out ends after 2 numbers, and A's goes on"},
    {"1 2 3", "1 2", "A's out ends after 2 numbers"},
    {"", "", "holds no numbers"},
    {"done", "done", "holds no numbers"},
    {"\x01\x02", "1", "set the float format"},
};

START_TEST(texts_agree_or_say_where_not)
{
    int status = compare(text_file(texts[_i][0]), text_file(texts[_i][1]), FLOATS_AUTO);
    if (texts[_i][2]) {
        assert_fails(status, texts[_i][2]);
    } else {
        assert_ok(status);
    }
}
END_TEST

static const float singles[] = {1, 2, 3, 4, 5, 6};
static const double doubles[] = {1, 2, 3, 4, 9, 6};

START_TEST(every_encoding_gives_the_same_numbers)
{
    FILE *const encodings[] = {npy_file("<f4", false, "2,", singles, 8),
                               npy_file("<f8", true, "1, 2", doubles, 16),
                               npy_file(">f4", false, "2,", "\x3f\x80\0\0\x40\0\0\0", 8),
                               npy_file("<f2", false, "2,", "\0\x3c\0\x40", 4),
                               file_of("\xff\xfe"
                                       "1\0 \0"
                                       "2\0",
                                       8)};
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        assert_ok(compare(encodings[i], text_file("1 2"), FLOATS_AUTO));
        ck_assert(comparison.checked == 2 && comparison.worst_share == 0);
    }
    assert_ok(compare(file_of(singles, 16), npy_file("<f8", false, "4,", doubles, 32), FLOATS_F32));
    assert_ok(
        compare(npy_file("<f8", false, "", doubles, 8), text_file("heading\n1"), FLOATS_AUTO));
    assert_fails(compare(file_of(doubles, 12), file_of(doubles, 16), FLOATS_F64),
                 "inside an element");
}
END_TEST

START_TEST(npy_files_must_line_up)
{
    assert_fails(compare(npy_file("<f8", false, "2, 3", doubles, 48),
                         npy_file("<f4", false, "2, 3", singles, 24), FLOATS_AUTO),
                 "element 4 [1, 1] is 9 against 5");
    assert_fails(compare(npy_file("<f8", true, "2, 3", doubles, 48),
                         npy_file("<f4", true, "2, 3", singles, 24), FLOATS_AUTO),
                 "element 4 [0, 2]");
    static const struct {
        const char *type;
        bool fortran;
        const char *shape, *words;
    } wrong[] = {{"<f4", false, "3, 2", "has the shape (3, 2), and A's (2, 3)"},
                 {"<f4", true, "2, 3", "Fortran order"},
                 {"<i4", false, "2, 3", "its .npy type is '<i4'"},
                 {"<f4", false, "4294967296, 4294967296", "no usable shape"}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_fails(compare(npy_file(wrong[i].type, wrong[i].fortran, wrong[i].shape, doubles, 48),
                             npy_file("<f4", false, "2, 3", singles, 24), FLOATS_AUTO),
                     wrong[i].words);
    }
    assert_fails(compare(npy_file("<f4", false, "3,", singles, 8), text_file("1 2"), FLOATS_AUTO),
                 "fewer than the 3");
    assert_fails(compare(npy_file("<f4", false, "1,", singles, 8), text_file("1 2"), FLOATS_AUTO),
                 "more than the 1");
}
END_TEST

START_TEST(a_damaged_npy_file_passes_only_with_the_same_numbers)
{
    uint64_t state = 1;
    for (int round = 0; round < 2000; round++) {
        FILE *file = npy_file("<f4", false, "2, 3", singles, 24);
        fseek(file, (long)(random_next(&state) % (ftell(file) - 24)), SEEK_SET);
        fputc((int)(random_next(&state) % 256), file);
        ck_assert(compare(file, text_file("1 2 3 4 5 6"), FLOATS_AUTO) < 0 ||
                  (comparison.checked == 6 && comparison.worst_share == 0));
    }
}
END_TEST

static const struct {
    const char *text;
    double value, resolution;
} printed[] = {{"18.89", 18.89, 0.01},
               {"120", 120, 1},
               {"1.50e-3", 0.0015, 1e-5},
               {"12.5.", 12.5, 0.1},
               {"18,794.12", 18794.12, 0.01},
               {"1,234,567", 1234567, 1},
               {"1,5", NAN, 0},
               {"1.234,5", NAN, 0},
               {"0x10", NAN, 0},
               {"1.2.3", NAN, 0},
               {"", NAN, 0},
               {"1e999", NAN, 0}};

START_TEST(a_printed_number_carries_its_last_digit)
{
    struct sample sample;
    ck_assert_int_eq(printed_number(&sample, printed[_i].text, &error),
                     isnan(printed[_i].value) ? -1 : 0);
    if (!isnan(printed[_i].value)) {
        ck_assert_double_eq(sample.value, printed[_i].value);
        assert_near(sample.resolution, printed[_i].resolution, 1e-12);
    }
}
END_TEST

void add_floats_tests(Suite *suite)
{
    ADD_TABLE_TEST(suite, "text", texts, texts_agree_or_say_where_not);
    ADD_TESTS(suite, "binary", every_encoding_gives_the_same_numbers, npy_files_must_line_up,
              a_damaged_npy_file_passes_only_with_the_same_numbers);
    ADD_TABLE_TEST(suite, "printed", printed, a_printed_number_carries_its_last_digit);
}
