/* DirectDraw Surface files. Compressed ones stay compressed, with their mipmaps. */
#pragma once

#include "client/import/image.h"

bool dds_recognise(rw_bytes file);
rw_image *dds_decode(rw_bytes file, rw_error *cause);
