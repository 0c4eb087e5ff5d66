mesa_sources += files('context.cpp', 'debug.cpp', 'error.cpp', 'frontend.cpp', 'get.cpp', 'label.cpp', 'names.cpp',
  'robustness.cpp', 'strings.cpp')
mesa_tables += files('context.api', 'extensions.api', 'limits.api')
