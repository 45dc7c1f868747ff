#include "core/parse.h"
#include "tests/support/suites.h"
#include "tests/support/test.h"

static const struct {
    int (*parse)(double *, const char *, struct error *);
    const char *text;
    double value; /* NAN if it is refused */
} numbers[] = {
    {parse_percent, "2", 2},         {parse_percent, "0.5%", 0.5},
    {parse_percent, "2 %", 2},       {parse_percent, "0", 0},
    {parse_percent, "-1", NAN},      {parse_percent, "nan", NAN},
    {parse_percent, "1,5", NAN},     {parse_percent, "", NAN},
    {parse_ratio, "1.3x", 1.3},      {parse_ratio, "0", NAN},
    {parse_ratio, "inf", NAN},       {parse_ratio, "0x10", NAN},
    {parse_ratio, "1e999", NAN},     {parse_ratio, "5%", NAN},
    {parse_number, "1e-6", 1e-6},    {parse_duration, "90", 90},
    {parse_duration, "500ms", 0.5},  {parse_duration, "1h30m", 5400},
    {parse_duration, "10 min", 600}, {parse_duration, "1m 5s", 65},
    {parse_duration, "0s", NAN},     {parse_duration, "5 days", NAN},
    {parse_duration, "1e300", NAN},  {parse_duration, "", NAN},
    {parse_duration, "1m30", NAN},
};

START_TEST(numbers_are_read_or_refused)
{
    double value = 0;
    int status = numbers[_i].parse(&value, numbers[_i].text, &error);
    if (isnan(numbers[_i].value)) {
        assert_fails(status, "such as");
    } else {
        assert_ok(status);
        ck_assert_double_eq(value, numbers[_i].value);
    }
}
END_TEST

START_TEST(integers_use_all_64_bits_and_never_wrap)
{
    static const char *const refused[] = {"", "-1", "+1", " 1", "1.0", "18446744073709551616"};
    uint64_t value = 0;
    assert_ok(parse_integer(&value, "18446744073709551615", 0, UINT64_MAX, &error));
    ck_assert_uint_eq(value, UINT64_MAX);
    assert_ok(parse_integer(&value, "010", 0, 10, &error));
    ck_assert_uint_eq(value, 10);
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_fails(parse_integer(&value, refused[i], 0, UINT64_MAX, &error), "whole number");
    }
}
END_TEST

START_TEST(hex_names_what_is_wrong)
{
    uint8_t bytes[2];
    assert_ok(parse_hex(bytes, 2, "0xA0ff", &error));
    ck_assert_mem_eq(bytes, "\xa0\xff", 2);
    assert_fails(parse_hex(bytes, 2, "a0f", &error), "it has 3 hex digits; give 4");
    assert_fails(parse_hex(bytes, 2, "0xa0gf", &error), "character 5");
}
END_TEST

void add_parse_tests(Suite *suite)
{
    ADD_TABLE_TEST(suite, "numbers", numbers, numbers_are_read_or_refused);
    ADD_TESTS(suite, "integers", integers_use_all_64_bits_and_never_wrap, hex_names_what_is_wrong);
}
