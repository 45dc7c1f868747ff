/* Numbers as programs print them. */
#ifndef CORE_PRINTED_H
#define CORE_PRINTED_H

#include "core/trial.h"

/* Reads "18.89", "1.2e-3" or "18,794.12", with the size of its last digit. It must be above 0. */
int printed_number(struct sample *sample, const char *text, struct error *error);

/* Converts between units of time. Any other unit must be the same on both sides. */
int printed_convert(struct sample *sample, const char *from, const char *to, struct error *error);

#endif
