#include "core/text.h"
#include "core/random.h"
#include "tests/support/shell.h"
#include "tests/support/suites.h"

static void write_on_one_line(FILE *out, const char *text)
{
    text_write_plain(out, text, "/");
}

static char *written_by(void (*write)(FILE *, const char *), const char *text)
{
    char *result = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&result, &size);
    write(out, text);
    fclose(out);
    return result;
}

static const struct {
    void (*write)(FILE *, const char *);
    const char *text, *expected;
} writings[] = {
    {write_on_one_line, "\033[1;31mred\033[0m\r\nnext\a\xc2\x9b", "red/next"},
    {write_on_one_line, "gr\xc3\xbc\xc3\x9f \xff\xed\xa0", "gr\xc3\xbc\xc3\x9f \ufffd\ufffd\ufffd"},
    {text_write_markdown, "a|b\n*c* <i>", "a\\|b \\*c\\* \\<i\\>"},
    {text_write_markdown, "@team #12", "@&#8288;team \\#&#8288;12"},
    {text_write_markdown, "http://www.x.org", "http:&#8288;//www&#8288;.x.org"},
    {text_write_code_block, "a ```` b", "`````text\na ```` b\n`````\n"},
    {text_write_shell_word, "it's $x", "'it'\\''s $x'"},
    {text_write_shell_word, "", "''"},
};

START_TEST(text_stays_text)
{
    char *result = written_by(writings[_i].write, writings[_i].text);
    ck_assert_str_eq(result, writings[_i].expected);
    free(result);
}
END_TEST

START_TEST(any_bytes_become_a_json_string_and_survive_a_shell)
{
    for (uint64_t seed = 0; seed < 3000; seed++) {
        char bytes[9] = {0};
        random_fill((uint8_t *)bytes, sizeof bytes - 1, seed);
        json_t *string = json_of_text(bytes);
        ck_assert(json_is_string(string));
        json_decref(string);
        if (seed < 100) {
            char *word = written_by(text_write_shell_word, bytes);
            assert_exits(0, "printf %%s %s", word);
            ck_assert_str_eq(last.out, bytes);
            free(word);
        }
    }
}
END_TEST

START_TEST(quantities_get_a_readable_unit)
{
    ck_assert_str_eq(phrase_quantity(13.1e9, "ns").text, "13.10 s");
    ck_assert_str_eq(phrase_quantity(0.0005, "s").text, "500.0 us");
    ck_assert_str_eq(phrase_quantity(4.62e9, "H/s").text, "4.620 GH/s");
    ck_assert_str_eq(phrase_quantity(3 << 20, "B").text, "3.000 MiB");
    ck_assert_str_eq(phrase_quantity(1234567, "cycles").text, "1234567 cycles");
    ck_assert_str_eq(phrase_quantity(NAN, "ns").text, "-");
}
END_TEST

void add_text_tests(Suite *suite)
{
    ADD_TABLE_TEST(suite, "writers", writings, text_stays_text);
    ADD_TESTS(suite, "values", any_bytes_become_a_json_string_and_survive_a_shell,
              quantities_get_a_readable_unit);
}
