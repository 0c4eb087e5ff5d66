#pragma once

/// For `lanepipe-run --info`: calls `tell` with each fact about the driver as this process would get it.
extern "C" [[gnu::visibility("default")]] void lanepipe_describe(void (*tell)(const char* subject, const char* text));
