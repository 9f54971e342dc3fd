"""The bots of TowerBrix."""
