"""Each module here is the command of its name, and its docstring is its line in `turmbau --help`."""
