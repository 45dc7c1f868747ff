/* A YAML file of settings, through libyaml. Every message starts with the file's name and line. */
#ifndef CORE_YAML_FILE_H
#define CORE_YAML_FILE_H

#include "core/error.h"
#include "core/text.h"

#include <yaml.h>

struct yaml_file {
    const char *name;
    yaml_document_t document;
    bool loaded;
    unsigned long visits; /* bounds the work that aliases can multiply */
};

/* A NUL follows `bytes`. *root is NULL for an empty file. Close it even after a failure. */
int yaml_file_open(struct yaml_file *file, yaml_node_t **root, const char *name, const char *bytes,
                   size_t size, struct error *error);
void yaml_file_close(struct yaml_file *file);

struct yaml_entry {
    struct yaml_file *file;
    const char *key;
    yaml_node_t *key_node, *value;
};

typedef int yaml_visitor(const struct yaml_entry *entry, void *data, struct error *error);

/* Visits the entries of parent->value, those merged in with << too. A repeated key is an error. */
int yaml_each_entry(const struct yaml_entry *parent, yaml_visitor *visit, void *data,
                    struct error *error);

/* Visits a list's items, or a single value, each under the parent's key. */
int yaml_each_item(const struct yaml_entry *parent, yaml_visitor *visit, void *data,
                   struct error *error);

int yaml_text(const char **text, const struct yaml_entry *entry, struct error *error);

/* Puts the entry's place and key before the error's message. Returns -1. */
int yaml_blame(const struct yaml_entry *entry, struct error *error);

int yaml_unknown_key(const struct yaml_entry *entry, const struct choices *known,
                     struct error *error);

#endif
