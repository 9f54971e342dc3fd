"""A running sandbox or game. The window and the command line both drive this."""
