"""The sandbox's screen."""
