"""From a scene to pixels and models. No Qt in here."""
