mesa_sources += files('arrays.cpp', 'batch.cpp', 'immediate.cpp', 'named_arrays.cpp')
mesa_tables += files('immediate.api')
