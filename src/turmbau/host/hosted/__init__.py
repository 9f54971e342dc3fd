"""What each kind of game needs at a party beside its core: the guests' hands, and what they choose together."""
