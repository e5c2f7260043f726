/* Reads whatever formats assimp knows. */
#pragma once

#include "client/import/loader.h"

bool assimp_read(model_loader *loader);
