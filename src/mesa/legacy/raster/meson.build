mesa_sources += files('accum.cpp', 'fragments.cpp', 'pixels.cpp', 'position.cpp', 'transfer.cpp')
mesa_tables += files('raster.api')
