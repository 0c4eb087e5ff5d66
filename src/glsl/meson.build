subdir('link')

glsl_sources = files()

glsl_dep = declare_dependency(dependencies: util_dep)
