mesa_sources += files('fixed_state.cpp', 'tracker.cpp', 'validity.cpp')
subdir('lower')
