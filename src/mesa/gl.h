#pragma once

// The types and enumerants of desktop GL, and those that only ES or an ES extension has.
#include <GL/gl.h>
#include <GL/glext.h>

#include "mesa/registry_enums.h"
