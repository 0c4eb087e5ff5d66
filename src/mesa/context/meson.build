mesa_sources += files('context.cpp', 'debug.cpp', 'error.cpp', 'frontend.cpp', 'get.cpp', 'label.cpp', 'names.cpp')
mesa_tables += files('context.api', 'extensions.api', 'limits.api')
