#include "protocol/recording/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>
#include <windows.h>

/* The C library's narrow paths are UTF-8 only in some versions of it. */
static int open_path(const char *path, int flags, int sharing) {
    wchar_t wide[4096];
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, ARRAYSIZE(wide))) {
        errno = ENAMETOOLONG;
        return -1;
    }
    int file = _wsopen(wide, flags | _O_BINARY | _O_NOINHERIT, sharing, _S_IREAD | _S_IWRITE);
    if (file < 0 && GetLastError() == ERROR_SHARING_VIOLATION) errno = EBUSY;
    return file;
}

int disk_create(const char *path, bool overwrites, bool *is_new) {
    int file = open_path(path, _O_WRONLY | _O_CREAT | _O_EXCL, _SH_DENYWR);
    *is_new = file >= 0;
    return *is_new || !overwrites ? file
                                  : open_path(path, _O_WRONLY | _O_CREAT | _O_TRUNC, _SH_DENYWR);
}

/* Windows takes no such advice, and writes behind by itself. */
void disk_pass_on(int file, uint64_t size) {
    (void)file, (void)size;
}

bool disk_sync(int file) {
    return GetFileType((HANDLE)_get_osfhandle(file)) != FILE_TYPE_DISK || !_commit(file);
}

/* NTFS keeps a file's name safe along with the file. */
bool disk_sync_folder_of(const char *path) {
    (void)path;
    return true;
}

/* `tmpfile` wants to write in the drive's root. */
FILE *disk_create_temporary(void) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH + 1];
    if (!GetTempPathW(ARRAYSIZE(folder), folder) || !GetTempFileNameW(folder, L"rw", 0, path))
        return NULL;
    return _wfopen(path, L"w+bD");
}

int disk_open(const char *path) {
    return open_path(path, _O_RDONLY, _SH_DENYNO);
}

int64_t disk_size(int file) {
    return _lseeki64(file, 0, SEEK_END);
}

int64_t disk_read_at(int file, uint64_t offset, void *bytes, unsigned size) {
    return _lseeki64(file, (int64_t)offset, SEEK_SET) < 0 ? -1 : _read(file, bytes, size);
}
