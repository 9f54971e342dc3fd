"""Rapier, the engine for many pieces. It works in millimetres, grams and seconds."""
