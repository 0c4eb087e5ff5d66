mesa_sources += files('arrays.cpp', 'batch.cpp', 'immediate.cpp')
mesa_tables += files('immediate.api')
