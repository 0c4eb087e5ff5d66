mesa_sources += files('convert.cpp', 'image.cpp', 'store.cpp')
mesa_tables += files('pixel.api')
