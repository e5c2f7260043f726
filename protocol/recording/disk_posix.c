#include "protocol/recording/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_TRIES = 500, PIPE_PAUSE_US = 10000 };

static int refuse(int file, int cause) {
    if (file >= 0) close(file);
    errno = cause;
    return -1;
}

/* A plain open would wait for ever for a pipe's reader. */
static int open_stream(const char *path) {
    for (int tries = PIPE_TRIES;; tries--) {
        int file = open(path, O_WRONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
        if (file >= 0) return fcntl(file, F_SETFL, 0) ? refuse(file, errno) : file;
        if (errno != ENXIO || !tries) return -1;
        usleep(PIPE_PAUSE_US);
    }
}

int disk_create(const char *path, bool overwrites, bool *is_new) {
    struct stat status;
    *is_new = stat(path, &status) != 0;
    if (!*is_new && S_ISDIR(status.st_mode)) return refuse(-1, EISDIR);
    if (!*is_new && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode))) return open_stream(path);

    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (overwrites ? 0 : O_EXCL), 0666);
    if (file < 0) return -1;
    if (flock(file, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) return refuse(file, EBUSY);
    return ftruncate(file, 0) ? refuse(file, errno) : file;
}

void disk_pass_on(int file, uint64_t size) {
    sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
    if (size > DISK_CACHED_TAIL)
        posix_fadvise(file, 0, (off_t)(size - DISK_CACHED_TAIL), POSIX_FADV_DONTNEED);
}

bool disk_sync(int file) {
    return !fsync(file) || errno == EINVAL;
}

bool disk_sync_folder_of(const char *path) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return true; /* one may write in a folder that one may not read */
    if (!disk_sync(folder)) return refuse(folder, errno) >= 0;
    return !close(folder);
}

FILE *disk_create_temporary(void) {
    return tmpfile();
}

int disk_open(const char *path) {
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0 || fstat(file, &status)) return refuse(file, errno);
    return S_ISREG(status.st_mode) ? file : refuse(file, S_ISDIR(status.st_mode) ? EISDIR : ESPIPE);
}

int64_t disk_size(int file) {
    return lseek(file, 0, SEEK_END);
}

int64_t disk_read_at(int file, uint64_t offset, void *bytes, unsigned size) {
    return TEMP_FAILURE_RETRY(pread(file, bytes, size, (off_t)offset));
}
