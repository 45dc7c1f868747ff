#include "sys/files.h"

#include "core/memory.h"

#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int make_folders(const char *path, struct error *error)
{
    char *partial = format_text("%s/", path);
    int status = 0;
    for (char *slash = partial; status == 0 && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(partial, 0700) != 0 && errno != EEXIST && access(partial, F_OK) != 0) {
            status = fail(error, "cannot make the folder %s: %s", partial, strerror(errno));
        }
        *slash = '/';
    }
    free(partial);
    return status;
}

int user_folder(char **path, const char *variable, const char *in_home, struct error *error)
{
    const char *base = getenv(variable);
    if (base && *base == '/') {
        *path = format_text("%s/abbench", base);
        return 0;
    }
    const char *home = getenv("HOME");
    if (!home || !*home) {
        const struct passwd *user = getpwuid(getuid());
        home = user ? user->pw_dir : NULL;
    }
    if (!home) {
        return fail(error, "there is no home folder; set %s", variable);
    }
    *path = format_text("%s/%s/abbench", home, in_home);
    return 0;
}

char *read_field(const char *path, const char *prefix)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        return NULL;
    }
    char *value = NULL;
    char line[1024];
    while (!value && fgets(line, sizeof line, file)) {
        if (strncmp(line, prefix, strlen(prefix)) == 0) {
            char *start = line + strlen(prefix);
            start += strspn(start, " \t:\"");
            start[strcspn(start, "\"\n")] = '\0';
            value = copy_text(start);
        }
    }
    fclose(file);
    return value;
}
