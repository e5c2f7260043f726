/* One load in progress: what every reader is given, and how it reports. */
#pragma once

#include "client/import/model.h"

typedef struct {
    const rw_model_desc *desc;
    rw_model *model;
    rw_error *error;
} model_loader;

/* Sets the error to the model's path and a message, and returns false. */
#define loader_fail(loader, code, ...) (loader_set_error(loader, code, __VA_ARGS__), false)
#define loader_out_of_memory(loader)                                                               \
    loader_fail(loader, RW_ERR_MEMORY, "there is not enough memory to load it")

/* For a file that breaks its format's rules. `format` must be a literal. */
#define loader_malformed(loader, format, ...)                                                      \
    loader_fail(loader, RW_ERR_MALFORMED,                                                          \
                format "; check that the file is whole, or export it again", __VA_ARGS__)

__attribute__((format(printf, 3, 4))) void loader_set_error(model_loader *loader, rw_status code,
                                                            const char *format, ...);

__attribute__((format(printf, 2, 3))) void loader_warn(const model_loader *loader,
                                                       const char *format, ...);
