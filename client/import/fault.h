/* Errors and warnings about files. */
#pragma once

#include <renderwire.h>

/* Fills `error`, unless it is NULL, with "PATH: message"; for a NULL path, just the message. */
__attribute__((format(printf, 4, 5))) void fault_set(rw_error *error, rw_status code,
                                                     const char *path, const char *format, ...);
