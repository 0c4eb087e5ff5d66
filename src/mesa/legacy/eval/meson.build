mesa_sources += files('evaluate.cpp', 'maps.cpp')
mesa_tables += files('eval.api')
