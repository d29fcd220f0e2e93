"""All that knows Numba's insides. Kernels allocate nothing: Python gives them their arrays."""
