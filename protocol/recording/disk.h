/* What recordings need of the system. Files are descriptors; a failure is -1 or false, with errno.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Fails with EEXIST rather than replace a file unasked, and with EBUSY rather than replace one that
 * is being recorded. A pipe or a device is simply opened; ENXIO means that nobody reads the pipe.
 */
int disk_create(const char *path, bool overwrites, bool *is_new);

enum { DISK_CACHED_TAIL = 32 << 20 };

/* Advises the system to start writing a file of this size out, and to cache only its tail. A long
 * recording then reuses the same few pages, and does not push other files out of memory. */
void disk_pass_on(int file, uint64_t size);

/* Both succeed for what cannot be synced, such as a pipe. */
bool disk_sync(int file);
bool disk_sync_folder_of(const char *path);

/* One that goes when it is closed. NULL on failure. */
FILE *disk_create_temporary(void);

/* Fails with ESPIPE for what cannot be read at any offset. */
int disk_open(const char *path);
int64_t disk_size(int file);
/* It may read less than there is; 0 at the end. */
int64_t disk_read_at(int file, uint64_t offset, void *bytes, unsigned size);
