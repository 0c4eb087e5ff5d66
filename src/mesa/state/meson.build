mesa_sources += files('fragment.cpp', 'raster.cpp', 'viewport.cpp')
mesa_tables += files('state.api')
