# Ordinary GL programs. Each line holds the tests of one part of src/mesa.
mesa_test_sources = []
