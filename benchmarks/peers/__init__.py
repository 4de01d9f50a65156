"""What deemster is measured against: other engines, and simpler consumers of the streams."""
