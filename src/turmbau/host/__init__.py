"""Hosts a game for guests with a browser. The one true game runs here; their page only shows it."""
