#pragma once

/// The core library's OSMesa or GL function of that name, or null. libOSMesa.so.8 forwards every call to one.
extern "C" [[gnu::visibility("default")]] void* lanepipe_osmesa_function(const char* name);
