"""The compiled core. Kernels allocate nothing: they write into arrays that Python gives them."""

# Rises whenever a seed no longer gives the run that it gave. tests/test_same_run.py keeps watch.
ENGINE_VERSION = 1
