/* Text labels. */
#pragma once

#include "server/scene/edit.h"

bool caption_create(edit *change, const wire_caption *args);
bool caption_update(edit *change, const wire_caption *args);
