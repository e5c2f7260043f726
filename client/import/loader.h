/* One load in progress: what every reader is given, and how it reports. */
#pragma once

#include "client/import/model.h"

typedef struct {
    const rw_model_desc *desc;
    rw_model *model;
    rw_error *error;
} model_loader;

/* Sets the error to the model's path and a message, and returns false. */
#define loader_fail(loader, code, ...)                                                             \
    (fault_set((loader)->error, code, (loader)->desc->path, __VA_ARGS__), false)
#define loader_out_of_memory(loader)                                                               \
    loader_fail(loader, RW_ERR_MEMORY, "there is not enough memory to load it")

/* For a file that breaks its format's rules. `format` must be a literal. */
#define loader_malformed(loader, format, ...)                                                      \
    loader_fail(loader, RW_ERR_MALFORMED,                                                          \
                format "; check that the file is whole, or export it again", __VA_ARGS__)

/* Tells the caller of a fault that does not stop the load. */
#define loader_warn(loader, ...)                                                                   \
    do {                                                                                           \
        const rw_model_desc *desc_ = (loader)->desc;                                               \
        rw_error warning_;                                                                         \
        fault_set(&warning_, RW_OK, desc_->path, __VA_ARGS__);                                     \
        if (desc_->warn) desc_->warn(warning_.message, desc_->context);                            \
    } while (0)
