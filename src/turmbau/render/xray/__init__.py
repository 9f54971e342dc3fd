"""The X-ray: anatomy → `diagram` (marks and words in space) → `sketch` (the same on one picture) → `painter`.

A page gets the diagram from `portable`, and draws it for its own camera.
"""
