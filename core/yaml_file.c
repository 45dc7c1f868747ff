#include "core/yaml_file.h"

#include "core/json.h"

#include <string.h>

enum { MAX_DEPTH = 32, MAX_ANCHORS = 1000, MAX_VISITS = 200000 };

static size_t line_of(const yaml_node_t *node)
{
    return node->start_mark.line + 1;
}

static int syntax_error(const char *name, const yaml_parser_t *parser, const char *bytes,
                        struct error *error)
{
    size_t line = parser->problem_mark.line + 1;
    const char *advice = "check the indentation, and put a value with : or # in single quotes";
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset; i++) {
            line += bytes[i] == '\n';
        }
        advice = "save the file as UTF-8 text";
    } else if (strstr(bytes, "\xc2\xa0")) {
        advice = "the file has no-break spaces, as text copied from a page does; retype them";
    } else if (parser->problem && strstr(parser->problem, "cannot start any token")) {
        advice = "indent with spaces, not tabs, and quote a value that starts with @, % or `";
    } else if (parser->problem && strstr(parser->problem, "escape")) {
        advice = "put a value with backslashes in single quotes";
    }
    return fail(error, "%s:%zu: %s; %s", name, line, parser->problem ? parser->problem : "not YAML",
                advice);
}

/* libyaml's loader takes quadratic time on deep nesting and on many anchors, so look first. */
static int check_shape(const char *name, yaml_parser_t *parser, const char *bytes,
                       struct error *error)
{
    int depth = 0;
    int anchors = 0;
    int documents = 0;
    bool ended = false;
    while (!ended) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event)) {
            return syntax_error(name, parser, bytes, error);
        }
        yaml_event_type_t type = event.type;
        size_t line = event.start_mark.line + 1;
        bool opens = type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT;
        /* The anchor is the first member of all three kinds of event. */
        anchors += (opens || type == YAML_SCALAR_EVENT) && event.data.scalar.anchor;
        depth += opens - (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT);
        documents += type == YAML_DOCUMENT_START_EVENT;
        ended = type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
        if (depth > MAX_DEPTH || anchors > MAX_ANCHORS) {
            return fail(error, "%s:%zu: the limits are %d levels and %d anchors", name, line,
                        MAX_DEPTH, MAX_ANCHORS);
        }
        if (documents > 1 && opens) {
            return fail(error, "%s:%zu: a second document starts here; remove the ---", name, line);
        }
    }
    return 0;
}

int yaml_file_open(struct yaml_file *file, yaml_node_t **root, const char *name, const char *bytes,
                   size_t size, struct error *error)
{
    *file = (struct yaml_file){.name = name};
    int status = 0;
    for (int pass = 0; pass < 2 && status == 0; pass++) {
        yaml_parser_t parser;
        yaml_parser_initialize(&parser);
        yaml_parser_set_input_string(&parser, (const unsigned char *)bytes, size);
        if (pass == 0) {
            status = check_shape(name, &parser, bytes, error);
        } else {
            file->loaded = yaml_parser_load(&parser, &file->document);
            status = file->loaded ? 0 : syntax_error(name, &parser, bytes, error);
        }
        yaml_parser_delete(&parser);
    }
    *root = file->loaded ? yaml_document_get_root_node(&file->document) : NULL;
    return status;
}

void yaml_file_close(struct yaml_file *file)
{
    if (file->loaded) {
        yaml_document_delete(&file->document);
    }
}

int yaml_blame(const struct yaml_entry *entry, struct error *error)
{
    return fail(error, "%s:%zu: %.80s: %s", entry->file->name, line_of(entry->key_node), entry->key,
                error->message);
}

static int refuse(const struct yaml_entry *entry, const char *why, struct error *error)
{
    error_set(error, NULL, "%s", why);
    return yaml_blame(entry, error);
}

int yaml_unknown_key(const struct yaml_entry *entry, const struct choices *known,
                     struct error *error)
{
    return fail(error, "%s:%zu: unknown key '%.80s'; the nearest known key is '%s'",
                entry->file->name, line_of(entry->key_node), entry->key, known->nearest);
}

int yaml_text(const char **text, const struct yaml_entry *entry, struct error *error)
{
    const yaml_node_t *node = entry->value;
    if (node->type != YAML_SCALAR_NODE) {
        return refuse(entry,
                      "expected one value, not a list or keys; quote text that starts with "
                      "[ or {",
                      error);
    }
    *text = (const char *)node->data.scalar.value;
    return strlen(*text) == node->data.scalar.length ? 0 : refuse(entry, "it holds a NUL", error);
}

static int visit_node(const struct yaml_entry *entry, yaml_visitor *visit, void *data,
                      struct error *error)
{
    const yaml_node_t *node = entry->value;
    entry->file->visits += 1 + (node->type == YAML_SCALAR_NODE ? node->data.scalar.length / 64 : 0);
    if (entry->file->visits > MAX_VISITS) {
        return refuse(entry, "the file expands to too many values; use fewer aliases", error);
    }
    return visit(entry, data, error);
}

int yaml_each_item(const struct yaml_entry *parent, yaml_visitor *visit, void *data,
                   struct error *error)
{
    const yaml_node_t *list = parent->value;
    if (list->type != YAML_SEQUENCE_NODE) {
        return visit_node(parent, visit, data, error);
    }
    for (const int *id = list->data.sequence.items.start; id < list->data.sequence.items.top;
         id++) {
        struct yaml_entry item = *parent;
        item.value = yaml_document_get_node(&parent->file->document, *id);
        if (visit_node(&item, visit, data, error) < 0) {
            return -1;
        }
    }
    return 0;
}

/* One mapping's entries, across everything that is merged into it. */
struct mapping_walk {
    yaml_visitor *visit;
    void *data;
    json_t *seen;
    int merge_depth;
};

static int walk_entry(const struct yaml_entry *entry, void *data, struct error *error)
{
    struct mapping_walk *walk = data;
    if (json_object_get(walk->seen, entry->key)) {
        return walk->merge_depth > 1 ? 0
                                     : refuse(entry, "this key is given twice; keep one", error);
    }
    json_object_set_new(walk->seen, entry->key, json_true());
    return walk->visit(entry, walk->data, error);
}

/* Its own entries come first, since they override the merged ones. */
static int walk_mapping(const struct yaml_entry *parent, void *data, struct error *error)
{
    struct mapping_walk *walk = data;
    yaml_document_t *document = &parent->file->document;
    const yaml_node_t *mapping = parent->value;
    if (mapping->type != YAML_MAPPING_NODE || ++walk->merge_depth > MAX_DEPTH) {
        return refuse(parent, "expected `key: value` entries here", error);
    }
    for (int merging = 0; merging < 2; merging++) {
        for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
             pair < mapping->data.mapping.pairs.top; pair++) {
            struct yaml_entry entry = *parent;
            entry.key_node = entry.value = yaml_document_get_node(document, pair->key);
            if (yaml_text(&entry.key, &entry, error) < 0) {
                return -1;
            }
            entry.value = yaml_document_get_node(document, pair->value);
            if ((strcmp(entry.key, "<<") == 0) == merging &&
                (merging ? yaml_each_item(&entry, walk_mapping, walk, error)
                         : visit_node(&entry, walk_entry, walk, error)) < 0) {
                return -1;
            }
        }
    }
    walk->merge_depth--;
    return 0;
}

int yaml_each_entry(const struct yaml_entry *parent, yaml_visitor *visit, void *data,
                    struct error *error)
{
    struct mapping_walk walk = {visit, data, json_object(), 0};
    int status = walk_mapping(parent, &walk, error);
    json_decref(walk.seen);
    return status;
}
