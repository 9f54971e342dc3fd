"""Arguments in, text or JSON out. Commands import what they need late, so that each starts quickly."""
