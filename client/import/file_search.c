#include "client/import/file_search.h"

#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { PATH_BYTES = FILE_SEARCH_PATH_BYTES };

#ifdef _WIN32
static const char SEPARATORS[] = "/\\";
#else
static const char SEPARATORS[] = "/";
#endif

static bool is_file(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

/* Appends `length` bytes of `step` to a folder's path, spelt as that folder spells them. */
static bool descend(char path[PATH_BYTES], const char *step, size_t length) {
    size_t end = strlen(path);
    if (end + length + sizeof "/" > PATH_BYTES) return false;
    DIR *folder = opendir(end ? path : ".");
    char *spelling = path + end;
    snprintf(spelling, length + 1, "%s", step);

    struct stat status;
    bool found = !stat(path, &status);
    for (struct dirent *entry; !found && folder && (entry = readdir(folder));) {
        found = !strcasecmp(entry->d_name, spelling);
        if (found) memcpy(spelling, entry->d_name, length);
    }
    if (folder) closedir(folder);
    return found;
}

/* Follows a relative path from the model's folder. */
static bool follow(const char *model_path, const char *relative, char path[PATH_BYTES]) {
    size_t folder_length = strlen(model_path);
    while (folder_length && !strchr(SEPARATORS, model_path[folder_length - 1])) folder_length--;
    snprintf(path, PATH_BYTES, "%.*s", (int)folder_length, model_path);

    for (;;) {
        size_t length = strcspn(relative, "/");
        if (!descend(path, relative, length)) return false;
        if (!relative[length]) return is_file(path);
        memcpy(path + strlen(path), "/", sizeof "/");
        relative += length + 1;
    }
}

static bool search_tails(const char *model_path, const char *name, char found[PATH_BYTES]) {
    bool absolute = name[0] == '/' || (name[0] && name[1] == ':');
    if (absolute && is_file(name)) return snprintf(found, PATH_BYTES, "%s", name) > 0;
    for (const char *tail = name; tail; tail = strchr(tail, '/')) {
        tail += strspn(tail, "/");
        if (follow(model_path, tail, found)) return true;
    }
    return false;
}

static void unescape(char *text) {
    for (const char *in = text; (*text = *in); text++, in++) {
        if (*in != '%' || !isxdigit((unsigned char)in[1]) || !isxdigit((unsigned char)in[2]))
            continue;
        *text = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
        in += 2;
    }
}

bool file_search(const char *model_path, const char *name, char found[FILE_SEARCH_PATH_BYTES]) {
    char slashed[PATH_BYTES];
    snprintf(slashed, sizeof slashed, "%s", name);
    for (char *backslash = slashed; (backslash = strchr(backslash, '\\'));) *backslash = '/';
    if (search_tails(model_path, slashed, found)) return true;
    unescape(slashed);
    return search_tails(model_path, slashed, found);
}
