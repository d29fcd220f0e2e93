"""The live lab's screens, and the run behind them. Importing any of it loads no Numba."""
