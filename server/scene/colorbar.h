/* The legend of a colour map. */
#pragma once

#include "server/scene/edit.h"

bool colorbar_create(edit *change, const wire_colorbar *args);
