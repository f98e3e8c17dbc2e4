"""From bytes to picture: reshape and transpose as maps of byte offsets."""
