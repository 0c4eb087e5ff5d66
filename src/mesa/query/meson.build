mesa_sources += files('query.cpp', 'sync.cpp')
mesa_tables += files('query.api')
