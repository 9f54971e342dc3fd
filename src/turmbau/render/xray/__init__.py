"""The X-ray: anatomy → `diagram` (marks and words in space) → `sketch` (the same on one picture) → `painter`."""
