"""What the window and the guests' page both say, offer and light up for a view. It knows neither Qt nor HTML."""
