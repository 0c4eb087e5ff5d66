mesa_sources += files('assembler.cpp', 'bindings.cpp', 'commands.cpp', 'instructions.cpp', 'lexer.cpp')
mesa_tables += files('assembly.api')
