mesa_sources += files('commands.cpp')
mesa_tables += files('es1.api')
