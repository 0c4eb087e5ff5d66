mesa_sources += files('feedback.cpp')
mesa_tables += files('feedback.api')
