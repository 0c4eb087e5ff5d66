subdir('link')
subdir('store')

glsl_grammar = custom_target('grammar', input: 'syntax/grammar.y', output: ['grammar.cpp', 'grammar.h'],
  command: [find_program('bison'), '-Wall', '--output=@OUTPUT0@', '--header=@OUTPUT1@', '@INPUT@'])
glsl_lexer = custom_target('lexer', input: 'syntax/lexer.l', output: 'lexer.cpp',
  command: [find_program('flex'), '--outfile=@OUTPUT@', '@INPUT@'])

glsl_sources = files(
  'builder.cpp', 'clone.cpp', 'compile.cpp', 'emitter.cpp', 'environment.cpp', 'fold.cpp', 'ir.cpp', 'language.cpp',
  'print.cpp', 'type.cpp', 'validate.cpp', 'visit.cpp',
  'builtins/availability.cpp', 'builtins/formulas.cpp', 'builtins/functions.cpp', 'builtins/lookup.cpp',
  'builtins/memory.cpp', 'builtins/noise.cpp', 'builtins/term.cpp', 'builtins/types.cpp', 'builtins/variables.cpp',
  'semantic/access.cpp', 'semantic/analyzer.cpp', 'semantic/blocks.cpp', 'semantic/calls.cpp', 'semantic/choices.cpp',
  'semantic/constructors.cpp', 'semantic/conversions.cpp', 'semantic/declarations.cpp', 'semantic/defaults.cpp',
  'semantic/expressions.cpp', 'semantic/functions.cpp', 'semantic/interface.cpp', 'semantic/layouts.cpp',
  'semantic/names.cpp', 'semantic/operators.cpp', 'semantic/overloads.cpp', 'semantic/per_vertex.cpp',
  'semantic/placement.cpp', 'semantic/precise.cpp', 'semantic/precision.cpp', 'semantic/redeclarations.cpp',
  'semantic/scopes.cpp', 'semantic/specifiers.cpp', 'semantic/spelling.cpp', 'semantic/statements.cpp',
  'semantic/subroutines.cpp', 'semantic/switch.cpp', 'semantic/types.cpp', 'semantic/uniforms.cpp',
  'spirv/arithmetic.cpp', 'spirv/flow.cpp', 'spirv/images.cpp', 'spirv/library.cpp', 'spirv/memory.cpp',
  'spirv/module.cpp', 'spirv/read.cpp', 'spirv/reader.cpp', 'spirv/types.cpp', 'spirv/variables.cpp',
  'syntax/condition.cpp', 'syntax/expand.cpp', 'syntax/includes.cpp',
  'syntax/macros.cpp', 'syntax/parser.cpp', 'syntax/preprocessor.cpp',
  'syntax/source.cpp')

glsl_dep = declare_dependency(
  dependencies: util_dep,
  link_with: static_library('glsl', glsl_sources, glsl_grammar, glsl_lexer, glsl_link_sources, glsl_store_sources,
    dependencies: util_dep))
