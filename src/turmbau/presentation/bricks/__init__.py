"""How TowerBrix is shown."""
