"""PyBullet as an engine, with all its tuning."""
