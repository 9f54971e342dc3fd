"""The units inside PyBullet. Outside, they are millimetres and grams."""

from turmbau.scene.rotations import Vector

# Bullet's own thresholds are absolute. In metres and kilograms it would drop the gyroscopic term, and solve all
# pieces within 40 mm of each other as one.
PER_MM = 0.1


def scaled(vector: Vector, factor: float) -> Vector:
    return (vector[0] * factor, vector[1] * factor, vector[2] * factor)
