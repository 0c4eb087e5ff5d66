mesa_sources += files('names.cpp')
mesa_tables += files('extensions.api')
