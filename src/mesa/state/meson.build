mesa_sources += files('fragment.cpp', 'raster.cpp')
mesa_tables += files('state.api')
