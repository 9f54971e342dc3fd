"""What a guest's page shows, as named sections of plain data. All of a game's come from that seat's view alone."""
