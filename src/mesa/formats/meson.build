mesa_sources += files('internal_format.cpp', 'pixel_format.cpp')
