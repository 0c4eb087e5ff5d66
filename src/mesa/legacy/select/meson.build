mesa_sources += files('select.cpp')
mesa_tables += files('select.api')
