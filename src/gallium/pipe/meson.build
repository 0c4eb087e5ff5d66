pipe_dep = declare_dependency(dependencies: [util_dep, format_dep, tgsi_dep])
